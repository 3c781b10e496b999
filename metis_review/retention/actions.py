"""What people decide about keeping a matter. Nothing is ever purged unless one of them says so."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date

from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.formats import date_format

from metis_review.accounts.actor import Actor
from metis_review.audits.models import DrawnCase
from metis_review.errors import BadInputError
from metis_review.ledger.recording import action, record
from metis_review.retention.access import matters_retained_by
from metis_review.retention.models import Retention, RetentionChange
from metis_review.trials.models import Trial, TrialCase
from metis_review.work.actions import owe

State = Retention.State
Kind = RetentionChange.Kind
WHY_NOT = {
    State.KEPT: "This matter is under no legal hold, and no purge of it is waiting.",
    State.HELD: "This matter is under a legal hold. Lift the hold first.",
    State.ORDERED: "A purge of this matter is waiting. Cancel it first.",
    State.ERASING: "The purge of this matter has begun, and cannot be stopped.",
    State.PURGED: "This matter has been purged.",
}


@action
def set_date(actor: Actor, matter_id: int, keep_until: date | None, reason: str) -> None:
    with _changing(actor, matter_id, Kind.DATE_SET, reason, State.KEPT, State.HELD) as retention:
        retention.keep_until = keep_until


@action
def place_hold(actor: Actor, matter_id: int, reason: str) -> None:
    """It also stops a purge that has not begun."""
    with _changing(actor, matter_id, Kind.HELD, reason, State.KEPT, State.ORDERED) as retention:
        retention.state = State.HELD


@action
def lift_hold(actor: Actor, matter_id: int, reason: str) -> None:
    with _changing(actor, matter_id, Kind.HOLD_LIFTED, reason, State.HELD) as retention:
        retention.state = State.KEPT


@action
def order_purge(actor: Actor, matter_id: int, reason: str) -> None:
    with _changing(actor, matter_id, Kind.PURGE_ORDERED, reason, State.KEPT) as retention:
        if why := obstacle(retention):
            raise BadInputError(why)
        retention.state = State.ORDERED
        owe(actor.project_id, "purge", matter_id=matter_id)


@action
def cancel_purge(actor: Actor, matter_id: int, reason: str) -> None:
    with _changing(actor, matter_id, Kind.PURGE_CANCELLED, reason, State.ORDERED) as retention:
        retention.state = State.KEPT


def obstacle(retention: Retention) -> str:
    if retention.keep_until and retention.keep_until >= timezone.localdate():
        until = date_format(retention.keep_until)
        return f"This matter must be kept through {until}. To purge it sooner, change that date."
    trials = Trial.objects.filter(project_id=retention.project_id, labelling__closed=False)
    if TrialCase.objects.filter(trial__in=trials, matter_id=retention.matter_id).exists():
        return "This matter is in a trial, which cannot drop a case. Have the trial ended first."
    # A case that has its label is still to be scored, and a purge would erase the label.
    drawn = DrawnCase.objects.filter(
        labelling__project_id=retention.project_id,
        labelling__closed=False,
        matter_id=retention.matter_id,
    )
    if drawn.filter(labelling__sealed=True).exists():
        return (
            "This matter is in a sealed batch that is still open, and a batch cannot drop a case. "
            "It can be purged once the batch is withdrawn, or its attempt is scored or abandoned."
        )
    if drawn.exists():
        return (
            "This matter is in an audit that is still open, and a sample cannot drop a case. "
            "Have the audit finished or closed first."
        )
    return ""


def note(actor: Actor, retention: Retention, kind: Kind, reason: str = "") -> None:
    retention.save()
    change = RetentionChange.objects.create(
        project=actor.project,
        matter_id=retention.matter_id,
        kind=kind.value,
        keep_until=retention.keep_until,
        reason=reason,
        author_id=actor.user_id,
    )
    record(actor, f"retention.{kind.value}", change, matter=retention.matter_id)


@contextmanager
def _changing(
    actor: Actor, matter_id: int, kind: Kind, reason: str, *sources: State
) -> Iterator[Retention]:
    with matters_retained_by(actor) as matters:
        matter = get_object_or_404(matters, pk=matter_id)
        if not reason.strip():
            raise BadInputError("Give a reason.")
        locked = Retention.objects.select_for_update()
        retention, _ = locked.get_or_create(project=actor.project, matter=matter)
        if retention.state not in sources:
            raise BadInputError(WHY_NOT[State(retention.state)])
        yield retention
        note(actor, retention, kind, reason)
