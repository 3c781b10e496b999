import json
import subprocess
import sys

import pytest

from metis_review.api import limits
from metis_review.api.views.gateway import ROOT
from metis_review.formats.lines import RecordLine
from metis_review.formats.reading import read_lines
from metis_review.ledger.verification import verify
from metis_review.records.actions import import_records
from metis_review.rules.authority import Action
from tests.api.calling import Program
from tests.firm import FIELD, Firm, text_of

RECORDS = [{"id": f"r{number}", "text": text_of(number)} for number in range(20)]
CASE = {"record": "r0", "field": FIELD}


@pytest.fixture
def program(firm):
    return Program(firm, "developer")


def test_a_file_imported_and_then_sent_is_there_once(firm, program, tmp_path):
    (file := tmp_path / "records.jsonl").write_text("\n".join(map(json.dumps, RECORDS)))
    import_records(firm.actor("developer"), read_lines(file, RecordLine))

    report = program.post("records", items=RECORDS).json()

    assert (report["added"], report["unchanged"], report["rejected"]) == (0, 20, [])
    assert program.get("status").json()["records"] == 20


def test_what_is_sent_twice_raises_one_signal(firm, program):
    for added in (1, 0):
        replies = [
            program.post("records", items=RECORDS[:1]),
            program.post("outputs", candidate="v1", items=[CASE | {"label": "supported"}]),
            program.post(
                "ratings", candidate="v1", judge="j", items=[CASE | {"verdict": "reject"}]
            ),
        ]
        assert [reply.json()["added"] for reply in replies] == [added] * 3
        firm.work()

    signals = program.get("signals", candidate="v1").json()["items"]
    assert [signal["record"] for signal in signals if signal["source"].startswith("j")] == ["r0"]
    assert verify(firm.project.pk).ok


def test_only_peoples_labels_from_someone_who_may_import_them_become_gold(firm, program):
    firm.add_records("r0")
    labels = {"source": "Last year's review", "items": [CASE | {"label": "supported"}]}

    assert program.post("labels", made_by="people", **labels).status_code == 403
    assert program.post("labels", made_by="model", **labels).json()["added"] == 1
    assert program.get("gold").json()["items"] == []
    Program(firm, "attorney").post("labels", made_by="people", **labels)
    assert [row["label"] for row in program.get("gold").json()["items"]] == ["supported"]


def test_one_bad_item_is_named_and_nothing_is_imported(program):
    items = [RECORDS[0], {"id": "b", "text": "a\x00b"}, 7]

    refused = program.post("records", items=items)

    assert refused.status_code == 400
    assert [each["where"] for each in refused.json()["rejected"]] == ["item 2", "item 3"]
    assert "NUL" in refused.json()["error"]
    assert program.get("records").json()["items"] == []
    assert program.post("records", items=items, skip_rejected=True).json()["added"] == 1


def test_a_cursor_gives_each_row_once_while_more_arrive(firm, program):
    firm.add_records(*RECORDS)
    seen, cursor = [], 0
    while cursor is not None:
        page = program.get("records", cursor=cursor, limit=7).json()
        seen, cursor = seen + page["items"], page["next_cursor"]
        firm.add_records("late")

    assert seen == firm.export("records")
    assert len(seen) == 21


def test_offsets_count_code_points_from_sending_to_download(firm, program):
    text = "📎 No notice was sent."
    program.post("records", items=[{"id": "r0", "text": text}])
    label = CASE | {"label": "contradicted", "evidence": [{"quote": "notice"}]}
    Program(firm, "attorney").post("labels", made_by="people", source="Us", items=[label])

    gold = json.loads(program.get("exports/gold").getvalue())

    assert gold["evidence"] == [{"start": 5, "end": 11, "quote": "notice"}]
    assert program.get("records").json()["items"][0]["text"][5:11] == "notice"


def test_a_run_started_twice_is_one_run_that_can_be_followed_and_cancelled(firm):
    firm.add_records("r0")
    program = Program(firm, "developer", Action.RUN)

    run, again = (program.post("runs", candidate="local").json() for _ in range(2))

    assert run == again == program.get(f"runs/{run['id']}").json()
    assert (run["state"], run["total"]) == ("running", 2)
    assert Program(Firm(), "developer").post(f"runs/{run['id']}/cancel").status_code == 404
    for _ in range(2):
        assert program.post(f"runs/{run['id']}/cancel").json()["state"] == "cancelled"
    assert len(Program(firm, "developer").get("runs").json()["items"]) == 1


def test_a_comparison_counts_what_was_fixed(firm, program):
    firm.add_records("r0")
    firm.add_labels(CASE | {"label": "supported"})
    firm.add_outputs(CASE | {"label": "contradicted"}, candidate="v1")
    firm.add_outputs(CASE | {"label": "supported"}, candidate="v2")

    compared = program.get("compare", incumbent="v1", candidate="v2").json()

    assert (compared["fields"][FIELD]["fixed"], compared["fields"][FIELD]["broke"]) == (1, 0)


def test_an_incident_sent_twice_opens_one_escalation(firm, program):
    firm.add_records("r0")
    incident = CASE | {"candidate": "local", "tag": "negation", "description": "It missed “not”."}
    reporter = Program(firm, "developer", Action.ASK)

    first, again = (reporter.post("incidents", **incident).json() for _ in range(2))

    (listed,) = program.get("escalations").json()["items"]
    assert first == again
    assert (listed["id"], listed["tag"]) == (first["escalation"], "negation")
    assert listed["severity"] == "high"


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "cause"),
    [
        ("POST", "records", '{"items": [', 400, "not valid JSON"),
        ("POST", "records", '{"items": [], "items": []}', 400, "given twice"),
        ("POST", "records", b'{"items": ["\xe9"]}', 400, "not UTF-8"),
        ("POST", "records", "[" * 5000, 400, "nested"),
        ("POST", "records", "[]", 400, "“body” must be a set of keys"),
        ("POST", "records", "", 400, "“body” is missing"),
        ("POST", "records", '{"items": [], "partitio": 1}', 400, "“partitio” is not a known key"),
        ("POST", "records", json.dumps({"items": [0] * (limits.ITEMS_SENT + 1)}), 400, "5,000"),
        ("POST", "records", " " * 10_000_001, 413, "10 MB"),
        ("POST", "outputs", '{"items": [], "candidate": "a\\u0000"}', 400, "NUL"),
        ("POST", "runs", '{"candidate": "\\ud800"}', 400, "broken character"),
        ("POST", "runs", '{"candidate": "nobody"}', 400, "There are: local"),
        ("GET", "outputs?candidate=%00", "", 400, "NUL"),
        ("GET", "gold?limit=1001", "", 400, "“limit” must be less than or equal to 1000"),
        ("GET", f"runs/{2**70}", "", 404, "nothing with that id"),
        ("GET", "golden", "", 404, "no such route"),
        ("DELETE", "gold", "", 405, "takes GET"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_refusal_names_its_cause(program, method, path, body, status, cause):
    response = program.client.generic(method, ROOT + path, body, "application/json")

    assert (response.status_code, cause in response.json()["error"]) == (status, True), (
        response.text
    )


def test_a_token_that_calls_too_often_is_told_when_to_return(firm, program, monkeypatch):
    monkeypatch.setattr(limits, "CALLS_A_MINUTE", 2)

    replies = [program.get("me") for _ in range(3)]

    assert [reply.status_code for reply in replies] == [200, 200, 429]
    assert 0 < int(replies[2]["Retry-After"]) <= 60
    assert Program(firm, "developer").get("me").status_code == 200


def test_pages_load_neither_the_api_nor_numpy():
    load = "import sys, metis_review.wsgi, metis_review.urls; print(*sys.modules)"

    loaded = subprocess.check_output([sys.executable, "-c", load], text=True).split()

    assert {"ninja", "numpy", "scipy"} & set(loaded) == set()
