"""Takes one inquiry as far as it can go without waiting for anyone."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal

from django.utils import timezone

from metis_review.accounts.actor import Actor
from metis_review.errors import BadInputError
from metis_review.escalations.actions.stepping import lock, take_step
from metis_review.escalations.dossier import Dossier
from metis_review.escalations.models import Inquiry
from metis_review.ledger.recording import action
from metis_review.rules.escalation import machine
from metis_review.rules.escalation.events import Observed
from metis_review.rules.escalation.state import State
from metis_review.rules.escalation.terms import Hold, Part
from metis_review.runs.actions.running import start_judging, start_run
from metis_review.runs.models import Judge, Run
from metis_review.runs.planning import check_runnable, plan_run
from metis_review.workflows.escalating import choosing, questioning

MOST_TIMEOUTS = 3  # on one case, within one budget


@dataclass(frozen=True)
class Block:
    hold: Hold
    detail: str = ""


def advance(actor: Actor, inquiry: Inquiry) -> None:
    began = timezone.now()
    dossier = Dossier(actor, inquiry)
    blocks: dict[Hold, str] = {}
    if _foreseen(dossier).end is None or inquiry.state.end is None:
        if choosing.add_lead(dossier):
            dossier = Dossier(actor, inquiry)
        if choosing.add_recurrences(dossier, _foreseen(dossier)):
            dossier = Dossier(actor, inquiry)
        if (state := _foreseen(dossier)).end is None:
            dossier, blocks = _gather(dossier, state)
    state = _observe(actor, inquiry, dossier, blocks, began)
    questioning.ask(dossier, state)


def _foreseen(dossier: Dossier) -> State:
    """Where it would stand on what is known, if nothing held it."""
    observed = Observed(evidence=dossier.evidence(questioning.holds(dossier)))
    return machine.step(dossier.inquiry.state, observed)


def _gather(dossier: Dossier, state: State) -> tuple[Dossier, dict[Hold, str]]:
    blocks = {}
    while state.lacks_batch or state.lacks_slice:
        before = len(dossier.exhibits)
        if shortfall := choosing.widen(dossier, state):
            blocks[Hold.TOO_FEW] = shortfall
            break
        dossier = Dossier(dossier.actor, dossier.inquiry)
        state = _foreseen(dossier)
        if len(dossier.exhibits) == before:
            break
    if block := _get_answers(dossier):
        blocks[block.hold] = block.detail
    _get_ratings(dossier)
    return dossier, blocks


@action
def _observe(
    actor: Actor, inquiry: Inquiry, dossier: Dossier, blocks: dict[Hold, str], began: datetime
) -> State:
    lock(actor)
    if inquiry.escalation.exhibits.count() > len(dossier.exhibits):
        return State()  # an incident came in meanwhile, and its entry brings another pass
    evidence = dossier.evidence([*blocks, *questioning.holds(dossier)])
    state = take_step(actor, inquiry, Observed(evidence=evidence))
    inquiry.detail = " ".join(blocks[hold] for hold in state.holds if hold in blocks)
    inquiry.observed_at = began
    inquiry.save(update_fields=["detail", "observed_at"])
    return state


def _get_answers(dossier: Dossier) -> Block | None:
    missing, candidate = dossier.missing(), dossier.inquiry.candidate
    if not missing:
        return None
    if candidate.config is None:
        return Block(Hold.OUTPUTS, f"It needs answers to {len(missing)} more of its cases.")
    runs = list(Run.objects.filter(pk__in=dossier.inquiry.runs, judge=None).defer("cases"))
    if stopped := [run for run in runs if run.state in (Run.State.HELD, Run.State.CANCELLED)]:
        return Block(Hold.CONTEXT, stopped[0].held_because or "Someone cancelled its run.")
    if any(run.unfinished for run in runs):
        return None
    if runs and any(dossier.items[pk].never_ran >= MOST_TIMEOUTS for pk in missing):
        return Block(Hold.BUDGET, "The agent failed or timed out on one case again and again.")
    try:
        check_runnable(dossier.actor, candidate)
    except BadInputError as error:
        return Block(Hold.CONTEXT, str(error))
    return _run(dossier, missing, runs)


@action
def _run(dossier: Dossier, missing: dict[int, int], earlier: list[Run]) -> Block | None:
    actor, inquiry, policy = dossier.actor, dossier.inquiry, dossier.actor.policy
    lock(actor)
    by_repeats = defaultdict(list)
    for pk, count in missing.items():
        by_repeats[dossier.items[pk].executed + count].append((pk, dossier.field.id))
    plans = [
        plan_run(actor, inquiry.candidate, cases=cases, repeats=repeats)
        for repeats, cases in by_repeats.items()
    ]
    if sum(run.total for run in (*earlier, *plans)) > policy.escalation_attempts:
        return Block(Hold.BUDGET, f"It would pass its {policy.escalation_attempts} attempts.")
    left, estimate = _dollars_left(dossier), sum(plan.estimate for plan in plans)
    if estimate > left:
        return Block(Hold.BUDGET, f"It would pass its ${policy.escalation_dollars:,.2f}.")
    for plan in filter(lambda plan: plan.total, plans):
        run = start_run(
            actor,
            inquiry.candidate,
            cases=by_repeats[plan.repeats],
            repeats=plan.repeats,
            budget=left * plan.estimate / estimate if estimate else None,
        )
        inquiry.runs = [*inquiry.runs, run.pk]
    inquiry.save(update_fields=["runs"])
    return None


def _get_ratings(dossier: Dossier) -> None:
    """From each judge that the team has ever run. One that cannot be run now holds nothing."""
    leads = [(lead.record.pk, dossier.field.id) for lead in dossier.of(Part.LEAD) if lead.fresh]
    runs = Run.objects.filter(project=dossier.actor.project, state=Run.State.DONE)
    judges = Judge.objects.filter(pk__in=runs.values("judge"))
    for judge in judges.order_by("id") if leads else ():
        try:
            check_runnable(dossier.actor, judge)
        except BadInputError:
            continue
        _rate(dossier, judge, leads)


@action
def _rate(dossier: Dossier, judge: Judge, cases: list[tuple[int, str]]) -> None:
    actor, inquiry = dossier.actor, dossier.inquiry
    lock(actor)
    inquiry.refresh_from_db(fields=["runs"])
    if Run.objects.filter(pk__in=inquiry.runs, judge=judge).exclude(state=Run.State.DONE).exists():
        return
    plan, left = (
        plan_run(actor, inquiry.candidate, judge=judge, cases=cases),
        _dollars_left(dossier),
    )
    if plan.total and plan.estimate <= left:
        budget = min(plan.budget, left)
        run = start_judging(actor, judge, inquiry.candidate, cases=cases, budget=budget)
        inquiry.runs = [*inquiry.runs, run.pk]
        inquiry.save(update_fields=["runs"])


def _dollars_left(dossier: Dossier) -> Decimal:
    """A run that is under way may yet spend all of its own budget."""
    runs = Run.objects.filter(pk__in=dossier.inquiry.runs).defer("cases")
    used = sum(r.budget if r.state == Run.State.RUNNING else r.spent + r.lost for r in runs)
    return max(Decimal(str(dossier.actor.policy.escalation_dollars)) - used, Decimal(0))
