from decimal import Decimal

import pytest
from django.db import connection

from metis_review.database.custody import custody
from metis_review.errors import BadInputError, NotAllowedError
from metis_review.ledger.verification import verify
from metis_review.records.models import Partition, Record
from metis_review.reports.holds import holds
from metis_review.runs import execution
from metis_review.runs.access import project_runs
from metis_review.runs.actions import running
from metis_review.runs.actions.registering import renew
from metis_review.runs.actions.running import cancel_run, resume_run, start_run
from metis_review.runs.models import Attempt, Run
from metis_review.work.queries import outstanding
from pipeline import configuration
from tests.firm import FIELD
from tests.machines import add_candidate, attempts_of, record_in, saying
from tests.stand_in import agreeable, error, message

CALL = Decimal("0.0045")  # what each of the stand-in's replies costs


def finished(firm, run):
    firm.work()
    run.refresh_from_db()
    return run


def test_a_run_answers_each_case_once_and_a_second_run_only_what_is_new(firm):
    firm.add_records("a", "b")
    agent = add_candidate(firm, saying())
    run = start_run(firm.operator, agent)
    assert start_run(firm.operator, agent) == run
    assert (finished(firm, run).state, run.done, run.total) == ("done", 4, 4)

    firm.add_records("c")
    assert finished(firm, start_run(firm.operator, agent)).done == 2
    assert len(attempts_of(agent)) == 6
    assert verify(firm.project.pk).ok


@pytest.mark.parametrize(("bulk", "waits"), [(2, False), (1, True)])
def test_only_a_large_run_waits_behind_bulk_work(firm, monkeypatch, bulk, waits):
    monkeypatch.setattr("metis_review.runs.models.BULK", bulk)
    firm.add_records("a")

    start_run(firm.operator, add_candidate(firm, saying()))

    assert outstanding(firm.project.pk).get(kind="run").background == waits


def test_runs_over_chosen_cases_overlap_and_still_leave_just_the_repeats_asked_for(firm):
    firm.add_records("a", "b", "c")
    agent, a, b = add_candidate(firm, saying()), firm.record("a").pk, firm.record("b").pk
    first = start_run(firm.operator, agent, cases=[(a, FIELD)], repeats=3)
    second = start_run(firm.operator, agent, cases=[(a, FIELD), (b, "written")], repeats=2)
    assert (first.total, second.total) == (3, 4)
    firm.work()
    assert attempts_of(agent) == [
        *[("a", FIELD, repeat) for repeat in (1, 2, 3)],
        *[("b", "written", repeat) for repeat in (1, 2)],
    ]
    assert start_run(firm.operator, agent, repeats=2).total == 8


@pytest.mark.parametrize("cases", [[], [(0, FIELD)], [(0, "absent")]])
def test_cases_that_are_not_the_projects_are_refused(firm, cases):
    firm.add_records("a")
    with pytest.raises(BadInputError):
        start_run(firm.operator, add_candidate(firm, saying()), cases=cases)


def test_a_failed_call_is_stored_and_only_a_later_run_tries_it_again(firm, server):
    firm.add_records("a")
    agent = add_candidate(firm, server.config(critic="off"))
    server.script = [error(400)]
    assert finished(firm, start_run(firm.operator, agent)).state == "done"
    finished(firm, start_run(firm.operator, agent))
    made = Attempt.objects.filter(candidate=agent, field=FIELD).order_by("repeat")
    assert [attempt.outcome for attempt in made] == ["failed", "answered"]


def test_calls_overlap_up_to_the_concurrency_and_no_further(firm, server):
    server.delay = 0.3
    firm.add_records(*"abcdefghi")
    start_run(firm.operator, add_candidate(firm, server.config(critic="off", concurrency=3)))
    firm.work()
    assert (len(server.requests), server.most_in_flight) == (9, 3)


def test_a_budget_holds_across_jobs_and_a_higher_one_resumes_the_run(firm, server, monkeypatch):
    monkeypatch.setattr(execution._Execution, "_go_on", lambda job: not job.claims)
    firm.add_records(*"abcdefghij")
    agent = add_candidate(firm, server.config(critic="off", max_tokens=100, concurrency=1))
    run = finished(firm, start_run(firm.operator, agent, budget=Decimal("0.04")))
    assert (run.state, run.pledged, run.lost) == ("held", 0, 0)
    assert 2 * CALL < run.spent == len(server.requests) * CALL <= run.budget
    assert "Raise the budget" in holds(firm.operator)[0].what

    resume_run(firm.operator, run, Decimal(1))
    assert (finished(firm, run).state, run.spent, run.done) == ("done", 10 * CALL, 20)


def test_a_run_held_by_what_a_crash_may_have_cost_says_so(firm, server):
    firm.add_records("a")
    run = start_run(firm.operator, add_candidate(firm, server.config()), budget=Decimal(1))
    Run.objects.filter(pk=run.pk).update(pledged=Decimal("0.95"))

    assert (finished(firm, run).state, len(server.requests)) == ("held", 0)
    assert "counting $0.95 for calls that a crash cut off" in run.held_because


def test_a_paid_candidate_gets_a_budget_above_its_estimate(firm, server):
    firm.add_records("a", "b")
    run = start_run(firm.operator, add_candidate(firm, server.config()))
    assert 0 < run.estimate < run.budget < 5


def test_a_cancelled_run_makes_no_more_calls(firm, server):
    firm.add_records("a")
    run = start_run(firm.operator, add_candidate(firm, server.config()))
    with pytest.raises(NotAllowedError):
        cancel_run(firm.actor("paralegal"), run)
    cancel_run(firm.actor("developer"), run)
    assert (finished(firm, run).state, server.requests) == ("cancelled", [])


def test_an_address_that_is_withdrawn_holds_the_run(firm, server):
    firm.add_records("a")
    run = start_run(firm.operator, add_candidate(firm, server.config()))
    firm.set_policy(allowed_destinations=())
    assert (finished(firm, run).state, server.requests) == ("held", [])
    assert "may not be sent" in run.held_because


def test_text_that_postgresql_refuses_is_stored_with_a_mark(firm, server):
    firm.add_records("a")
    said = {"field": FIELD, "label": "supported", "rationale": "x\0y", "quotes": ["\0"]}
    server.script = [message({"answers": [said]})]
    agent = add_candidate(firm, server.config(critic="off"))
    assert finished(firm, start_run(firm.operator, agent)).state == "done"
    assert Attempt.objects.get(candidate=agent, field=FIELD).rationale == "x\ufffdy"
    assert verify(firm.project.pk).ok


def test_changed_code_never_answers_under_an_old_name(firm, monkeypatch):
    firm.add_records("a")
    agent = add_candidate(firm, saying())
    run = start_run(firm.operator, agent)
    monkeypatch.setattr(configuration, "_code_version", lambda patterns: "newer")
    assert "new name" in finished(firm, run).held_because
    with pytest.raises(BadInputError, match="have changed"):
        start_run(firm.operator, agent)
    assert attempts_of(agent) == []
    renewed = renew(firm.operator, agent, "agent-2")
    assert finished(firm, start_run(firm.operator, renewed)).done == 2


def test_a_sealed_run_is_in_custody_only_to_read_and_store(firm, server):
    firm.add_records("a", partition=Partition.SEALED)
    agent = add_candidate(firm, server.config(critic="off"))
    with custody():
        case = (Record.objects.get(project=firm.project).pk, FIELD)
        run = running.start_sealed_run(firm.operator, agent, [case])
    assert not outstanding(firm.project.pk).exists()
    depth, depths = len(connection.atomic_blocks), []
    blocks = connection.atomic_blocks

    def respond(request):
        depths.append(len(blocks))
        return agreeable(request)

    server.respond, server.delay = respond, 0.2
    assert execution.execute(firm.operator, run.pk, custody).state == Run.State.DONE
    assert depths == [depth]
    assert "File a" in record_in(server.requests[0])
    assert (attempts_of(agent), list(project_runs(firm.operator))) == ([], [])
    assert not outstanding(firm.project.pk).exists()
    with custody():
        assert attempts_of(agent) == [("a", FIELD, 1)]
