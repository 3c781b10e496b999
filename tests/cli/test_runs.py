import json

from metis_review.runs.models import Attempt
from pipeline.l4 import audit
from tests.machines import add_candidate, saying
from tests.stand_in import KEY_VARIABLE, StandIn


def test_the_audit_log_gives_the_answers_back_and_only_ever_grows(firm, metis):
    firm.add_records("a")
    add_candidate(firm, saying(rationale="It says so."))
    first = metis("run", "--candidate", "agent").json["run"]
    firm.work()
    before = metis("audit-log", "--candidate", "agent").out
    firm.add_records("b")
    metis("run", "--candidate", "agent")
    firm.work()

    after = metis("audit-log", "--candidate", "agent").out

    assert after.startswith(before)
    stored = Attempt.objects.filter(project=firm.project).order_by("id")
    assert list(audit.read(after.splitlines())) == [(a.record.key, a.answer()) for a in stored]
    assert len(stored) == 4
    assert metis("audit-log", "--candidate", "agent", "--run", first).out == before
    assert firm.client("developer").get(firm.url("run_log", first)).getvalue().decode() == before
    assert firm.client("paralegal").get(firm.url("run_log", first)).getvalue() == b""


def test_the_operator_registers_runs_and_resumes_a_paid_candidate_and_judge(
    firm, metis, tmp_path, monkeypatch
):
    monkeypatch.setenv(KEY_VARIABLE, "a key")
    firm.add_records("a")
    with StandIn() as server:
        path = tmp_path / "config.json"
        path.write_text(json.dumps(server.config()))
        metis("candidate", "add", "paid", "--config", path)
        metis("judge", "add", "second", "--config", path)
        held = metis("run", "--candidate", "paid", "--budget", 0, "--judge", "second").json
        firm.work()
        assert not server.requests
        resumed = metis("run", "--candidate", "paid", "--budget", 5).json
        firm.work()

    assert (resumed["run"], resumed["budget"]) == (held["run"], 5)
    assert [a.ratings.count() for a in Attempt.objects.filter(project=firm.project)] == [2, 2]
    assert metis("run", "--candidate", "paid", "--budget", "nan").code == 2
    assert metis("judge", "run", "local", "--candidate", "paid").json["state"] == "running"
