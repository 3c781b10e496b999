"""A candidate that the worker runs: repeats, budgets, and workers that race or die."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext

import pytest
from django.db import connections

from metis_review.escalations.actions.directing import renew_budget
from metis_review.escalations.models import Disposition, Envelope, Exhibit, Step
from metis_review.jobs.handlers import HANDLERS
from metis_review.ledger import recording
from metis_review.ledger.verification import verify
from metis_review.records.models import Record
from metis_review.reviews.models import Question
from metis_review.rules.escalation.terms import End, Hold, Scope
from metis_review.runs import tasks
from metis_review.runs.access import access_candidate
from metis_review.runs.actions.running import start_run
from metis_review.runs.models import Attempt, Run
from metis_review.work.queries import outstanding
from metis_review.workflows.escalating import passes
from pipeline.contracts import Answer, Outcome
from tests.escalations import scene
from tests.escalations.scene import CLEAR, GAPS
from tests.firm import FIELD, Firm

MADE = (Record, Exhibit, Run, Attempt, Disposition, Envelope)


class Agent:
    """Stands where the local model would."""

    times_out_on_variants = False

    def answer(self, rubric, document, fields):
        if self.times_out_on_variants and "~" in document.id:
            return [Answer(field=field.id, outcome=Outcome.TIMED_OUT) for field in fields]
        return [Answer(field=field.id, label=scene.faulty(document.id)) for field in fields]


@pytest.fixture(autouse=True)
def agent(monkeypatch):
    agent = Agent()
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


def test_the_first_case_is_repeated_three_times_and_every_other_is_run_once(firm):
    run_local(firm)
    firm.work()

    repeats = Attempt.objects.filter(project=firm.project, repeat__gt=1)
    assert list(repeats.values_list("record__key", "repeat")) == [(GAPS[0], 2), (GAPS[0], 3)]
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


def work_with(firm, escalate):
    """Runs and checks go as usual, and `escalate` stands for each of the controller's passes."""
    for _ in range(5):
        while owed := outstanding(firm.project.pk).order_by("id").first():
            HANDLERS[owed.kind](owed.project_id, **owed.ids)
            owed.delete()
        escalate(firm)
        if local(firm).state.scope == Scope.E2:
            scene.add_gold(firm)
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
