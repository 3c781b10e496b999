"""Handing slots to people, and taking them back."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime, timedelta

from django.db.models import Q
from django.utils import timezone
from more_itertools import spy, take

from metis_review.accounts import readings
from metis_review.accounts.actor import Actor
from metis_review.database import locks
from metis_review.database.prepared import Change, prepared_change
from metis_review.ledger.recording import action, record
from metis_review.records.models import Record
from metis_review.reviews import queries, routing
from metis_review.reviews.models import Lane, Postponement, Question, Slot
from metis_review.reviews.queries import PLENTY, Sitting
from metis_review.reviews.routing import ANY

RENEW_AFTER = timedelta(minutes=1)
POSTPONE_FOR = timedelta(days=1)


def sit(
    actor: Actor,
    lane: Lane,
    *,
    among: Q = ANY,
    overtime: bool = False,
    loaded: Record | None = None,
) -> Sitting:
    """What the person already holds; or else the next record, with all its questions."""
    sitting = queries.sitting(actor, lane, loaded)
    if not sitting.slots:
        if sitting.forfeits:
            release(actor, lane)
        return _claim_record(actor, lane, among, overtime) or sitting
    stale = _lease_end(actor) - RENEW_AFTER
    if any(slot.lease_until and slot.lease_until < stale for slot in sitting.slots):
        renew(actor, lane)
    return sitting


@action
def take_list(actor: Actor, lane: Lane, among: Q, size: int) -> Sitting:
    """Up to `size` like questions on any records, to be answered down one page."""
    release(actor, lane, keep=among)
    renew(actor, lane)
    wanted = max(0, size - queries.held(actor, lane).count())
    _lease(actor, take(wanted, routing.offers(actor, lane, among, size)))
    return queries.sitting(actor, lane)


@action
def turn_to(actor: Actor, lane: Lane, among: Q) -> None:
    """Lets go of an earlier list or group, but for one record: one begun, or else one of these."""
    held = queries.held(actor, lane)
    begun = queries.begun(actor, lane)
    fitting = held.filter(among).order_by("record_id").values_list("record_id", flat=True)
    held.exclude(record_id__in=begun or list(fitting[:1])).update(holder=None)


@action
def renew(actor: Actor, lane: Lane) -> None:
    """It passes over a slot that is being answered, as that answer may itself be renewing."""
    idle = queries.held(actor, lane).select_for_update(skip_locked=True).values_list("pk")
    Slot.objects.filter(pk__in=[pk for (pk,) in idle]).update(lease_until=_lease_end(actor))


@action
def release(actor: Actor, lane: Lane, *, keep: Q | None = None) -> None:
    held = queries.held(actor, lane)
    (held if keep is None else held.exclude(keep)).update(holder=None)


@action
def postpone(actor: Actor, question: Question) -> None:
    """Someone else may take it meanwhile. A second click finds nothing held, and does nothing."""
    me = actor.reviewer.user_id
    if Slot.objects.filter(question=question, holder_id=me).update(holder=None):
        until = {"until": timezone.now() + POSTPONE_FOR}
        Postponement.objects.update_or_create(
            until, question=question, reviewer_id=me, **question.same_case()
        )
        record(actor, "question.postponed", question)


@action
def bring_back(actor: Actor, question: Question) -> None:
    """Puts it in front of the person now, unless that would leave a locked answer unfinished."""
    Postponement.objects.filter(question=question, reviewer_id=actor.reviewer.user_id).delete()
    if not queries.begun(actor, Lane.REVIEW):
        release(actor, Lane.REVIEW)
        _claim_record(actor, Lane.REVIEW, Q(record_id=question.record_id), overtime=True)


@action
def _claim_record(actor: Actor, lane: Lane, among: Q, overtime: bool) -> Sitting | None:
    if not overtime and not queries.minutes_left(actor):
        among &= routing.REQUIRED
    foremost, offers = spy(routing.offers(actor, lane, among, PLENTY), PLENTY)
    for next_up in offers:
        # Two people who ask at the same moment see the same first slot; one moves on.
        if locks.take_records(actor.project_id, [next_up.record_id], wait=False):
            on_record = routing.offers_on(actor, lane, among, next_up.record_id)
            if _lease(actor, on_record):
                readings.about_to_show(actor, next_up.record_id)
                return replace(queries.sitting(actor, lane), plenty=len(foremost) == PLENTY)
    return None


def _lease(actor: Actor, offers: Iterable[routing.Offer]) -> int:
    return _hold(actor, slot_ids=[offer.id for offer in offers], until=_lease_end(actor))


@prepared_change
def _hold(actor: Actor, *, slot_ids: list[int], until: datetime) -> Change:
    chosen = Slot.objects.filter(routing.UNHELD, pk__one_of=slot_ids)
    return Change(chosen, {"holder_id": actor.user_id, "lease_until": until})


def _lease_end(actor: Actor) -> datetime:
    return timezone.now() + timedelta(minutes=actor.policy.lease_minutes)
