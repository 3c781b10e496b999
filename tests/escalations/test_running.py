"""A candidate that the worker runs: repeats, budgets, and workers that race or die."""

import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from itertools import product

import pytest
from django.db import connections

from metis_review.escalations.actions.directing import renew_budget
from metis_review.escalations.models import Disposition, Envelope, Exhibit, Step
from metis_review.escalations.queries import behind
from metis_review.jobs.handlers import HANDLERS
from metis_review.ledger import recording
from metis_review.ledger.verification import verify
from metis_review.records.models import Record
from metis_review.reviews.models import Question
from metis_review.rules.escalation.terms import End, Hold, Scope
from metis_review.runs import tasks
from metis_review.runs.access import access_candidate
from metis_review.runs.actions.registering import register
from metis_review.runs.actions.running import start_judging, start_run
from metis_review.runs.models import Attempt, Candidate, Rating, Run
from metis_review.servers.processes import wait_until
from metis_review.work.queries import outstanding
from metis_review.workflows.escalating import passes
from tests.escalations import scene
from tests.escalations.scene import CLEAR, GAPS
from tests.firm import FIELD, Firm
from tests.machines import add_judge
from tests.stand_in import StandIn

MADE = (Record, Exhibit, Run, Attempt, Disposition, Envelope)


@pytest.fixture(autouse=True)
def agent(monkeypatch):
    agent = scene.Agent()
    monkeypatch.setattr(tasks, "open_agent", lambda config, environment: agent)
    return agent


def run_local(firm, **policy):
    scene.add_records(firm, **policy)
    scene.add_gold(firm, GAPS[:2])
    firm.member("paralegal")
    cases = [(firm.record(key).pk, FIELD) for key in (*GAPS, *CLEAR)]
    start_run(firm.operator, access_candidate(firm.operator, "local"), cases=cases)


def local(firm):
    return scene.inquiry(firm, candidate="local")


def test_first_cases_are_repeated_three_times_and_every_other_is_run_once(firm):
    run_local(firm)
    firm.work()

    repeats = Attempt.objects.filter(project=firm.project, repeat__gt=1)
    assert sorted(repeats.values_list("record__key", "repeat")) == [*product(GAPS[:2], (2, 3))]
    assert (local(firm).state.scope, local(firm).hold) == (Scope.E2, "")


def test_a_spent_budget_holds_until_someone_gives_it_more(firm):
    run_local(firm, escalation_attempts=10)
    firm.work()
    assert (local(firm).state.scope, local(firm).hold) == (Scope.E1, Hold.BUDGET)

    renew_budget(firm.actor("developer"), local(firm))
    firm.work()

    assert local(firm).state.scope == Scope.E2


def test_timeouts_hold_and_are_not_retried_for_ever(firm, agent):
    agent.times_out_on_variants = True
    run_local(firm)
    firm.work()

    assert (local(firm).hold, local(firm).state.end) == (Hold.BUDGET, None)
    assert max(Attempt.objects.filter(project=firm.project).values_list("repeat", flat=True)) == 3


def use_judge(firm, config, name="used"):
    """The team has had it rate an earlier version."""
    firm.add_records("earlier")
    judge = add_judge(firm, config, name)
    start_judging(firm.operator, judge, register(firm.operator, Candidate, "earlier"))
    firm.work()


def judging(firm):
    return Run.objects.filter(project=firm.project, candidate__name="local").exclude(judge=None)


def test_a_judge_that_the_team_uses_rates_first_cases_once_and_no_other(firm):
    use_judge(firm, {"backend": "recorded"})
    add_judge(firm, {"backend": "recorded"}, "never-run")
    run_local(firm)
    firm.work()
    alone(firm)

    rated = Rating.objects.filter(project=firm.project)
    assert set(rated.values_list("judge__name", "record__key")) == {*product(["used"], GAPS[:2])}
    assert judging(firm).count() == 1


def test_a_judge_that_the_budget_cannot_cover_is_not_run_and_holds_nothing(firm):
    with StandIn() as server:
        use_judge(firm, server.config())
        run_local(firm, escalation_dollars=0)
        firm.work()

    assert not judging(firm).exists()
    assert (local(firm).state.scope, local(firm).hold) == (Scope.E2, "")


def work_with(firm, escalate):
    """Runs and checks go as usual, and `escalate` stands for each of the controller's passes."""
    for _ in range(5):
        while owed := outstanding(firm.project.pk).order_by("id").first():
            HANDLERS[owed.kind](owed.project_id, **owed.ids)
            owed.delete()
        escalate(firm)
        if local(firm).state.scope == Scope.E2:
            scene.add_gold(firm)
    return made_in(firm)


def made_in(firm):
    assert local(firm).stage == End.CONFIRMED
    assert verify(firm.project.pk).ok
    asked = list(Question.objects.filter(project=firm.project).values_list("record", "field"))
    assert len(set(asked)) == len(asked) > 0
    return [kind.objects.filter(project=firm.project).count() for kind in MADE]


def alone(firm):
    passes.escalate(firm.operator)


@pytest.fixture
def undisturbed(db):
    firm = Firm()
    run_local(firm)
    return work_with(firm, alone)


class KilledError(BaseException):
    pass


def test_a_worker_killed_before_each_commit_in_turn_creates_nothing_twice(
    firm, undisturbed, monkeypatch
):
    append, deaths = recording._append, []

    def dying(firm):
        """Each try gets one commit further, as the next worker redoes the pass from its start."""
        while True:
            lived = []

            def append_once(entries, lived=lived):
                append(entries)
                if entries and lived:
                    raise KilledError
                lived.extend(entries)

            with monkeypatch.context() as patch:
                patch.setattr(recording, "_append", append_once)
                try:
                    return alone(firm)
                except KilledError:
                    deaths.append(1)

    run_local(firm)

    assert work_with(firm, dying) == undisturbed
    assert len(deaths) >= 8


def test_real_workers_that_are_killed_midway_create_nothing_twice(committed, firm, undisturbed):
    workers = []

    def start(fatal_entry):
        command = [sys.executable, "-m", "tests.escalations.worker", firm.project.pk, fatal_entry]
        workers.append(subprocess.Popen(list(map(str, command))))
        return workers[-1]

    def is_quiet():
        return not (behind().filter(pk=firm.project.pk) or outstanding(firm.project.pk).exists())

    run_local(firm)
    try:
        for entry in ("variant.made", "run.started"):
            assert start(entry).wait(120) == -signal.SIGKILL
        third = start("escalation.ended")
        assert wait_until(lambda: local(firm).state.scope == Scope.E2 and is_quiet(), 120)
        scene.add_gold(firm)
        assert third.wait(120) == -signal.SIGKILL
        start("")
        assert wait_until(lambda: local(firm).stage == End.CONFIRMED and is_quiet(), 120)
    finally:
        for worker in workers:
            worker.kill()
            worker.wait()

    assert made_in(firm) == undisturbed


@pytest.mark.parametrize("locking", [True, False], ids=["as shipped", "if the pass's lock failed"])
def test_two_workers_on_one_escalation_create_nothing_twice(
    committed, firm, undisturbed, monkeypatch, locking
):
    if not locking:
        monkeypatch.setattr(passes, "try_lock", lambda key: nullcontext(True))
    together = threading.Barrier(2)

    def worker(firm):
        together.wait()
        try:
            alone(firm)
        finally:
            connections.close_all()

    def racing(firm):
        with ThreadPoolExecutor(2) as pool:
            list(pool.map(worker, [firm, firm]))

    run_local(firm)

    assert work_with(firm, racing) == undisturbed
    assert Step.objects.filter(inquiry=local(firm)).count() == local(firm).steps_taken
