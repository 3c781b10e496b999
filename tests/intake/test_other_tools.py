import pytest

from tests.firm import FIELD
from tests.intake.sending import Sender
from tests.shared import SHARED


def sample(name):
    return {name: (SHARED / "imports" / name).read_bytes()}


def test_a_log_is_previewed_mapped_and_imported(firm):
    developer = Sender(firm, "developer")

    preview = developer.send(sample("inspect_log_zstd_nan.eval"), "results")
    assert "When was the hearing?" in preview
    assert (
        "Choose a field for at least one column" in developer.submit(partition="development").text
    )
    report = developer.confirm(field_0=FIELD, candidate="v2", partition="development")

    assert "1 passed, 1 failed, 1 unscored, 1 errored" in report
    assert [row["candidate"] for row in firm.export("outputs")] == ["v2"] * 4


def test_an_attorney_gives_peoples_values_the_rubrics_labels(firm):
    chosen = {"field_0": FIELD, "partition": "development"}
    for sender in (Sender(firm, "developer"), attorney := Sender(firm, "attorney")):
        sender.send(sample("label_studio_export.json"), "results")
        page = sender.confirm(**chosen)
    assert "give each value one of its labels" in page
    assert firm.export("gold") == []

    attorney.confirm(**chosen, **{f"label_0_{number}": "supported" for number in range(5)})

    assert [row["label"] for row in firm.export("gold")] == ["supported"] * 5


@pytest.mark.parametrize(
    ("files", "kind", "cause"),
    [
        ({"a.json": '[{"id": "a", "text": "A."}]'}, "results", "it is no Label Studio"),
        ({"a.json": "{}", "b.json": "{}"}, "results", "one file at a time"),
        (sample("promptfoo_results.json"), "records", "is from promptfoo"),
    ],
)
def test_a_file_in_the_wrong_place_says_where_it_belongs(firm, files, kind, cause):
    assert cause in Sender(firm, "developer").send(files, kind)
