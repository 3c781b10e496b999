"""Which step is open to which matter."""

from typing import NamedTuple

from django.db.models import Q, QuerySet
from django.utils import timezone

from metis_review.accounts.actor import Actor
from metis_review.audits.models import DrawnCase
from metis_review.records.models import Matter
from metis_review.retention.models import Retention, RetentionChange
from metis_review.trials.models import Trial, TrialCase

State = Retention.State
Kind = RetentionChange.Kind


class Step(NamedTuple):
    starts_from: tuple[State, ...]
    leads_to: State | None


STEPS = {
    Kind.DATE_SET: Step((State.KEPT, State.HELD), None),
    Kind.HELD: Step((State.KEPT, State.ORDERED), State.HELD),  # so it stops a waiting purge
    Kind.HOLD_LIFTED: Step((State.HELD,), State.KEPT),
    Kind.PURGE_ORDERED: Step((State.KEPT,), State.ORDERED),
    Kind.PURGE_CANCELLED: Step((State.ORDERED,), State.KEPT),
}
IN_ANOTHER_STATE = {
    State.KEPT: "This matter is under no legal hold, and no purge of it is waiting.",
    State.HELD: "This matter is under a legal hold. Lift the hold first.",
    State.ORDERED: "A purge of this matter is waiting. Cancel it first.",
    State.ERASING: "The purge of this matter has begun, and cannot be stopped.",
    State.PURGED: "This matter has been purged.",
}


def open_to(actor: Actor, kind: Kind, matters: QuerySet[Matter]) -> QuerySet[Matter]:
    states = STEPS[kind].starts_from
    undecided = Q(retention=None) if State.KEPT in states else Q()
    matters = matters.filter(Q(retention__state__in=states) | undecided)
    for stopped in _obstacles(actor).values() if kind == Kind.PURGE_ORDERED else ():
        matters = matters.exclude(stopped)
    return matters


def why_not(actor: Actor, kind: Kind, matter: Matter) -> str:
    """Empty if the step is open."""
    state = Retention.objects.filter(matter=matter).values_list("state", flat=True).first()
    if (state := State(state or State.KEPT)) not in STEPS[kind].starts_from:
        return IN_ANOTHER_STATE[state]
    return obstacle_to_purge(actor, matter.pk) if kind == Kind.PURGE_ORDERED else ""


def obstacle_to_purge(actor: Actor, matter_id: int) -> str:
    matter = Matter.objects.filter(pk=matter_id)
    return next((why for why, stopped in _obstacles(actor).items() if matter.filter(stopped)), "")


def _obstacles(actor: Actor) -> dict[str, Q]:
    trials = Trial.objects.filter(project=actor.project, labelling__closed=False)
    # A case that has its label is still to be scored, and a purge would erase the label.
    drawn = DrawnCase.objects.filter(labelling__project=actor.project, labelling__closed=False)
    return {
        "This matter must be kept through its date. To purge it sooner, change that date.": Q(
            retention__keep_until__gte=timezone.localdate()
        ),
        "This matter is in a trial, which cannot drop a case. Have the trial ended first.": Q(
            pk__in=TrialCase.objects.filter(trial__in=trials).values("matter_id")
        ),
        "This matter is in a sealed batch that is still open, and a batch cannot drop a case. "
        "It can be purged once the batch is withdrawn, or its attempt is scored or abandoned.": Q(
            pk__in=drawn.filter(labelling__sealed=True).values("matter_id")
        ),
        "This matter is in an audit that is still open, and a sample cannot drop a case. "
        "Have the audit finished or closed first.": Q(pk__in=drawn.values("matter_id")),
    }
