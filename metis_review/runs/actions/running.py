from collections.abc import Collection
from decimal import Decimal

from django.db.models import F
from django.utils import timezone

from metis_review.accounts.actor import Actor
from metis_review.database import locks
from metis_review.errors import BadInputError
from metis_review.ledger.recording import action, record
from metis_review.rules.authority import Action
from metis_review.runs.models import Candidate, Judge, Run
from metis_review.runs.planning import Cases, check_runnable, plan_run, price
from metis_review.runs.tasks import task_of
from metis_review.work import actions as work

UNFINISHED = (Run.State.RUNNING, Run.State.HELD)
LARGEST_BUDGET = 10_000_000


@action
def start_run(
    actor: Actor,
    candidate: Candidate,
    *,
    cases: Cases | None = None,
    variants: bool = False,
    repeats: int = 1,
    budget: Decimal | None = None,
    judges: Collection[Judge] = (),
) -> Run:
    """Have `repeats` executed attempts on each chosen case, or on all. Judges then rate them.

    Asked again before it has ended, it gives the same run, and resumes it if it is held.
    """
    actor.require(Action.RUN)
    for machine in (candidate, *judges):
        check_runnable(actor, machine)
    run = plan_run(
        actor, candidate, cases=cases, variants=variants, repeats=repeats, in_haste=_waits(actor)
    )
    run.then_judges = sorted(judge.pk for judge in judges)
    return _start(actor, run, budget)


@action
def start_judging(
    actor: Actor,
    judge: Judge,
    candidate: Candidate,
    *,
    rival: Candidate | None = None,
    cases: Cases | None = None,
    variants: bool = False,
    both_orders: bool = False,
    budget: Decimal | None = None,
) -> Run:
    """Rate the answers that the judge has not rated, or weigh them against a rival's."""
    actor.require(Action.RUN)
    check_runnable(actor, judge)
    if rival and rival.pk < candidate.pk:  # one order, so that no pair is weighed twice
        candidate, rival = rival, candidate
    run = plan_run(
        actor,
        candidate,
        judge=judge,
        rival=rival,
        cases=cases,
        variants=variants,
        both_orders=both_orders,
        in_haste=_waits(actor),
    )
    return _start(actor, run, budget)


@action
def start_sealed_run(
    actor: Actor, candidate: Candidate, cases: Cases, *, budget: Decimal | None = None
) -> Run:
    """Call it in custody. No work is owed: the evaluator's own job calls `execution.execute`."""
    actor.require(Action.SEAL)
    check_runnable(actor, candidate)
    run = plan_run(actor, candidate, cases=cases)
    run.sealed = True
    return _start(actor, run, budget)


def _waits(actor: Actor) -> bool:
    """A member is at the end of a request. The command line and the worker can take their time."""
    return actor.member is not None


def _start(actor: Actor, run: Run, budget: Decimal | None) -> Run:
    locks.take(locks.Lock.SETTINGS, actor.project_id)
    names = ("judge", "rival", "rubric", "cases", "variants", "repeats", "swap_share", "sealed")
    alike = run.candidate.runs.filter(**{name: getattr(run, name) for name in names})
    if same := alike.filter(state__in=UNFINISHED).select_for_update(of=["self"]).first():
        same.then_judges = sorted({*same.then_judges, *run.then_judges})
        if same.state == Run.State.HELD:  # no worker has it, so it can take in newer records
            same.last_record_id, same.total = run.last_record_id, same.done + run.total
            same.counted = run.counted
        same.save(update_fields=["then_judges", "last_record_id", "total", "counted"])
        return resume_run(actor, same, budget)
    run.budget = run.budget if budget is None else _checked(budget)
    run.save()
    _owe(run, needs_budget=budget is None)
    cases = run.total if run.counted else None
    record(actor, "run.started", run, candidate=run.candidate_id, cases=cases)
    return run


@action
def count_run(actor: Actor, run_id: int, needs_budget: int) -> None:
    """The worker's first step in a run that was too large to count while someone waited."""
    waiting = Run.objects.filter(
        project=actor.project, pk=run_id, state=Run.State.RUNNING, counted=False
    )
    if run := waiting.first():
        given = run.budget
        price(run, run.done + task_of(run).count())
        budget = run.budget if needs_budget else given
        if waiting.update(counted=True, total=run.total, estimate=run.estimate, budget=budget):
            run.counted = True
            _owe(run)


@action
def resume_run(actor: Actor, run: Run, budget: Decimal | None = None) -> Run:
    """`budget` is the new limit for the whole run, what it has spent included."""
    actor.require(Action.SEAL if run.sealed else Action.RUN)
    limit = F("budget") if budget is None else _checked(budget)
    held = Run.objects.filter(pk=run.pk, state=Run.State.HELD)
    if held.update(state=Run.State.RUNNING, held_because="", ended_at=None, budget=limit):
        _owe(run)
        record(
            actor, "run.resumed", run, budget_cents=None if budget is None else int(budget * 100)
        )
    run.refresh_from_db()
    return run


@action
def cancel_run(actor: Actor, run: Run) -> None:
    """Calls under way are finished and stored, and no more are made."""
    actor.require(Action.SEAL if run.sealed else Action.RUN)
    unfinished = Run.objects.filter(pk=run.pk, state__in=UNFINISHED)
    if unfinished.update(state=Run.State.CANCELLED, held_because="", ended_at=timezone.now()):
        record(actor, "run.cancelled", run)


@action
def continue_run(actor: Actor, run: Run, reached_record_id: int) -> None:
    """Hands the rest to a new job, so that runs which wait for a lane get their turn."""
    running = Run.objects.filter(pk=run.pk, state=Run.State.RUNNING)
    if running.update(reached_record_id=reached_record_id):
        _owe(run)


@action
def hold_run(actor: Actor, run: Run, because: str) -> None:
    running = Run.objects.filter(pk=run.pk, state=Run.State.RUNNING)
    if running.update(state=Run.State.HELD, held_because=because, ended_at=timezone.now()):
        record(actor, "run.held", run)


@action
def finish_run(actor: Actor, run: Run) -> None:
    locks.take(locks.Lock.SETTINGS, actor.project_id)  # before the run's row, as in `_start`
    running = Run.objects.filter(pk=run.pk, state=Run.State.RUNNING)
    # Another run may have done some of what this one owed.
    if not running.update(state=Run.State.DONE, total=F("done"), ended_at=timezone.now()):
        return
    record(actor, "run.done", run)
    run.refresh_from_db(fields=["then_judges"])
    for judge in Judge.objects.filter(pk__in=run.then_judges).order_by("id"):
        _rate_afterwards(actor, run, judge)


def _rate_afterwards(actor: Actor, run: Run, judge: Judge) -> None:
    """If the judge can no longer be run, its own job holds it and says why."""
    cases = [(record_id, field) for record_id, field in run.cases] or None
    rating = plan_run(actor, run.candidate, judge=judge, cases=cases, variants=run.variants)
    if rating.total:
        _start(actor, rating, None)


def _owe(run: Run, *, needs_budget: bool = False) -> None:
    """One row for a run at any time, so that no two workers share its budget."""
    if not run.counted:
        work.owe(run.project_id, "count_run", run_id=run.pk, needs_budget=int(needs_budget))
    elif not run.sealed:
        work.cancel(run.project_id, "run", run_id=run.pk)
        # The controller's runs are small, and must not queue behind a large one's answers.
        work.owe(run.project_id, "run", background=run.is_bulk, run_id=run.pk)


def _checked(budget: Decimal) -> Decimal:
    if not budget.is_finite() or not 0 <= budget <= LARGEST_BUDGET:
        raise BadInputError(f"Give a budget between 0 and {LARGEST_BUDGET:,} US dollars.")
    return round(budget, 8)
