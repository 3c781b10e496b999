import json
import subprocess
from dataclasses import replace

import pytest

from metis_review.errors import BadInputError, NotAllowedError
from metis_review.formats.tools.fields import Fit
from metis_review.formats.tools.reading import read_results
from metis_review.ledger.verification import verify
from metis_review.records.importing import ImportRefusedError
from metis_review.workflows.other_tools import import_results
from tests.api.calling import Program
from tests.firm import FIELD, Firm
from tests.shared import SHARED
from tests.stack import METIS

SAMPLES = SHARED / "imports"
LABELS = ["correct", "partly correct", "wrong", "unclear", "off topic"]
RUBRIC = {
    "name": "Answers",
    "fields": [
        {"id": "answer", "question": "What is the right answer?", "type": "answer"},
        {"id": "verdict", "question": "Is the answer right?", "labels": LABELS},
    ],
}
# Records, outputs, ratings and gold; then passed, failed, unscored and errored.
COUNTS = {
    "promptfoo_results.json": ([4, 8, 0, 0], [0, 0, 8, 0]),
    "inspect_log.json": ([1, 1, 1, 0], [0, 1, 0, 0]),
    "inspect_log.eval": ([1, 1, 1, 0], [0, 1, 0, 0]),
    "inspect_log_10_samples.eval": ([10, 10, 10, 0], [8, 2, 0, 0]),
    "inspect_log_zstd_nan.eval": ([4, 4, 3, 0], [1, 1, 1, 1]),
    "langfuse_trace.json": ([1, 1, 0, 0], [0, 0, 1, 0]),
    "otel_genai_otlp.json": ([2, 2, 0, 0], [0, 0, 1, 1]),
    "otel_tempo_export.json": ([1, 1, 0, 0], [0, 0, 1, 0]),
    "label_studio_export.json": ([5, 1, 0, 4], [0, 0, 0, 0]),
}


@pytest.fixture
def team(db):
    return Firm(RUBRIC)


def bring(actor, sample="label_studio_export.json", **fit):
    return import_results(actor, read_results(SAMPLES / sample), Fit(**fit))


@pytest.mark.parametrize("sample", COUNTS)
def test_each_sample_imports_once_with_the_right_counts(team, sample):
    report = bring(team.operator, sample)
    team.work()

    stored = [len(team.export(kind)) for kind in ("records", "outputs", "ratings", "gold")]
    assert (stored, list(report.scored.values())) == COUNTS[sample]
    again = bring(team.operator, sample)
    assert (again.added, again.unchanged) == (0, sum(stored))
    assert verify(team.project.pk).ok


def test_tool_calls_become_the_trajectory(team):
    bring(team.operator, "otel_tempo_export.json")

    (output,) = team.export("outputs")
    assert [step["kind"] for step in output["trajectory"]] == ["model", "tool", "model"]
    assert output["trajectory"][1]["name"] == "helm_list_releases"
    assert output["trajectory"][1]["output"]


def test_people_who_disagree_make_a_question_and_no_gold(team):
    bring(team.operator)
    bring(team.operator)

    (question,) = team.export("questions")
    assert question["record"].startswith("task-2-")
    assert question["record"] not in [row["record"] for row in team.export("gold")]


def test_a_prediction_is_never_gold(team):
    results = read_results(SAMPLES / "label_studio_export.json")
    results.tasks = [replace(task, labels=()) for task in results.tasks]

    import_results(team.operator, results, Fit())

    assert team.export("gold") == []
    assert [row["candidate"] for row in team.export("outputs")] == ["toy-judge-1"]


def test_each_person_brings_in_their_own_part(team):
    with pytest.raises(NotAllowedError):
        bring(team.actor("paralegal"))
    with pytest.raises(BadInputError, match="must import this file first"):
        bring(team.actor("attorney"))

    assert "people's labels were left out" in bring(team.actor("developer")).notes[-1]
    assert team.export("gold") == []
    assert bring(team.actor("attorney")).kinds["labels"]["added"] == 4


def test_labels_that_the_field_lacks_import_nothing_until_they_are_mapped(committed):
    firm, fields = Firm(), {"verdict": FIELD}
    with pytest.raises(BadInputError, match=r"columns: verdict\. The fields: delivered, written"):
        bring(firm.operator)
    with pytest.raises(ImportRefusedError, match="task 5"):
        bring(firm.operator, fields=fields)
    assert firm.export("records") == []

    ours = ["supported", "supported", "contradicted", "insufficient", "insufficient"]
    options = [f"--label=verdict:{a}={b}" for a, b in zip(LABELS, ours, strict=True)]
    file = SAMPLES / "label_studio_export.json"
    command = [METIS, "import", "results", file, "--project", firm.slug, "--json", *options]
    report = json.loads(subprocess.check_output([*command, f"--map=verdict={FIELD}"]))

    assert (report["kinds"]["labels"]["added"], report["disagreements"]) == (5, 0)
    assert [row["label"] for row in firm.export("outputs")] == ["contradicted"]


def test_a_program_sends_a_log(team):
    program = Program(team, "developer")
    with (SAMPLES / "inspect_log_zstd_nan.eval").open("rb") as file:
        address = "/api/v1/tool-results?candidate=v2&map=reply=answer"
        report = program.client.post(address, {"file": file}).json()

    assert report["candidates"] == ["v2"]
    assert report["scored"] == {"passed": 1, "failed": 1, "unscored": 1, "errored": 1}
