"""Who is offered which slot."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import or_
from typing import Any, NamedTuple, Self

from django.db.models import OuterRef, Q, QuerySet
from django.db.models.functions import Now
from django.utils import timezone

from metis_review.accounts.actor import Actor
from metis_review.accounts.models import Membership
from metis_review.accounts.queries import team
from metis_review.database.lookups import none_of
from metis_review.database.prepared import prepared
from metis_review.records.access import visible
from metis_review.records.models import Wall
from metis_review.reviews.access import unseen_by
from metis_review.reviews.models import (
    LANES,
    Exposure,
    Judgment,
    Lane,
    Postponement,
    Recusal,
    Slot,
    Stage,
)
from metis_review.rules.authority import Action, Grant, grant_for, grants_held
from metis_review.rules.settlement import Response
from pipeline.tags import Severity

ANY = Q()
REQUIRED = Q(rank__gte=Slot.REQUIRED)
UNHELD = Q(holder=None) | Q(lease_until__lt=Now())
ABOVE_ALL_RANKS = 2**31 - 1


class Offer(NamedTuple):
    id: int
    record_id: int
    rank: int
    blind: bool


def within_authority(grants: Iterable[Grant], lane: Lane) -> Q:
    """`Grant.covers` as a condition on slots, so that the queue's index can be used."""
    conditions = [_covered_by(grant) for grant in grants if LANES.get(grant.action) == lane]
    return reduce(or_, conditions, Q(pk__in=[]))


def _covered_by(grant: Grant) -> Q:
    condition = Q(duty=grant.action.value)
    if grant.up_to != Severity.CRITICAL:
        condition &= ~Q(question__severity__in=list(Severity)[grant.up_to.rank + 1 :])
    if grant.fields:
        condition &= Q(field__in=grant.fields)
    if grant.tags:
        condition &= Q(question__tags__overlap=list(grant.tags))
    if grant.jurisdictions:
        places = (Q(record__jurisdiction__iexact=name) for name in grant.jurisdictions)
        condition &= reduce(or_, places)
    return condition


def answerable(actor: Actor, lane: Lane) -> QuerySet[Slot]:
    """The lane's slots that this person could fill, whoever holds them now."""
    me = actor.reviewer.user_id
    finals = Judgment.objects.filter(question=OuterRef("question"), reviewer=me, stage=Stage.FINAL)
    if lane in (Lane.ADJUDICATION, Lane.BOUNDARY):
        finals = finals.filter(response=Response.OUT_OF_SCOPE)
    open_to_all = Q(reserved_for=None)
    if _may_be_recused(actor.reviewer, lane):
        recusals = Recusal.objects.filter(person=me, matter=OuterRef("matter"))
        open_to_all &= none_of(recusals.filter(below_rank__gt=OuterRef("rank")))
    return visible(actor, Slot.objects.all()).filter(
        within_authority(actor.grants, lane),
        Q(reserved_for=me) | open_to_all,
        none_of(finals),
        lane=lane,
    )


def _may_be_recused(member: Membership, lane: str) -> bool:
    return member.in_trial and lane == Lane.REVIEW


def free(actor: Actor, lane: Lane) -> QuerySet[Slot]:
    """Those of them that nobody holds and that this person has not postponed, in queue order."""
    postponed = Postponement.objects.filter(
        question=OuterRef("question"), reviewer_id=actor.user_id, until__gt=Now()
    )
    slots = answerable(actor, lane).filter(UNHELD, none_of(postponed))
    return slots.order_by("-rank", "id")


def offers(actor: Actor, lane: Lane, among: Q = ANY, page_size: int = 10) -> Iterator[Offer]:
    """The free slots in order, less those that are better left to a teammate who is still blind."""
    rank, after = ABOVE_ALL_RANKS, 0
    while page := _page(actor, lane, among, page_size, rank=rank, after=after):
        yield from _for_this_person(actor, page)
        if len(page) < page_size:
            return
        after, _, rank, _ = page[-1]


def offers_on(actor: Actor, lane: Lane, among: Q, record_id: int) -> list[Offer]:
    return _for_this_person(actor, _on_record(actor, lane, among, record_id=record_id))


def _free_among(actor: Actor, lane: Lane, among: Q) -> QuerySet[Slot, Any]:
    slots = free(actor, lane).filter(among).annotate(blind=unseen_by(actor))
    return slots.values_list(*Offer._fields)


@prepared
def _page(
    actor: Actor, lane: Lane, among: Q, size: int, *, rank: int, after: int
) -> QuerySet[Slot, Any]:
    later = Q(rank__lte=rank) & (Q(rank__lt=rank) | Q(id__gt=after))
    return _free_among(actor, lane, among).filter(later)[:size]


@prepared
def _on_record(actor: Actor, lane: Lane, among: Q, *, record_id: int) -> QuerySet[Slot, Any]:
    return _free_among(actor, lane, among).filter(record_id=record_id)


def _for_this_person(actor: Actor, rows: Iterable[Any]) -> list[Offer]:
    page = list(map(Offer._make, rows))
    exposed = [offer.id for offer in page if not offer.blind]
    mine = _best_placed_for(actor, exposed) if exposed else set()
    return [offer for offer in page if offer.blind or offer.id in mine]


def _best_placed_for(actor: Actor, slot_ids: list[int]) -> set[int]:
    slots = list(with_scope(Slot.objects.filter(pk__in=slot_ids)))
    roster = Roster.load(slots, team_grants(actor))
    return {slot.pk for slot in slots if actor.member in roster.preferred_for(slot)}


def with_scope(slots: QuerySet[Slot]) -> QuerySet[Slot]:
    """With each slot's question and record, but not the record's text."""
    heavy = ("question__record__text", "question__record__metadata")
    return slots.select_related("question__record").defer(*heavy)


@dataclass
class Roster:
    """The team, and what each person has had to do with some slots."""

    grants: dict[Membership, list[Grant]]
    walls: set[tuple[int, int]]
    exposed: set[tuple[int, int, str]]
    responses: dict[tuple[int, int], list[str]]
    recused_below: dict[tuple[int, int], int]

    @classmethod
    def load(cls, slots: Sequence[Slot], grants: dict[Membership, list[Grant]]) -> Self:
        walls = Wall.objects.filter(matter_id__in={slot.matter_id for slot in slots})
        exposures = Exposure.objects.filter(record_id__in={slot.record_id for slot in slots})
        finals = Judgment.objects.filter(
            question_id__in={slot.question_id for slot in slots}, stage=Stage.FINAL
        )
        recusals = Recusal.objects.filter(
            person__in=[member.user_id for member in grants if member.in_trial],
            matter__in={slot.matter_id for slot in slots},
        )
        responses = defaultdict(list)
        for person, question, response in finals.values_list("reviewer", "question", "response"):
            responses[person, question].append(response)
        return cls(
            grants,
            set(walls.values_list("member__user_id", "matter_id")),
            set(exposures.values_list("person_id", "record_id", "field")),
            responses,
            {(each.person_id, each.matter_id): each.below_rank for each in recusals},
        )

    def has_someone_for(self, slot: Slot) -> bool:
        return any(self._able_to_answer(slot))

    def _able_to_answer(self, slot: Slot) -> Iterator[Membership]:
        scope = slot.question.scope
        return (
            member
            for member, grants in self.grants.items()
            if grant_for(grants, Action(slot.duty), scope)
            and slot.reserved_for_id in (None, member.user_id)
            and (slot.reserved_for_id or not self._is_recused(member, slot))
            and (member.user_id, slot.matter_id) not in self.walls
            and not self._has_had_their_say(member, slot)
        )

    def preferred_for(self, slot: Slot) -> list[Membership]:
        """Whoever is still blind; failing that, whoever is no party to it; failing that, anyone."""
        able = list(self._able_to_answer(slot))
        blind = [m for m in able if (m.user_id, *slot.case_key) not in self.exposed]
        no_party = [m for m in able if not self.responses.get((m.user_id, slot.question_id))]
        return blind or no_party or able

    def _is_recused(self, member: Membership, slot: Slot) -> bool:
        below = self.recused_below.get((member.user_id, slot.matter_id))
        return _may_be_recused(member, slot.lane) and below is not None and slot.rank < below

    def _has_had_their_say(self, member: Membership, slot: Slot) -> bool:
        said = self.responses.get((member.user_id, slot.question_id), [])
        if slot.lane in (Lane.ADJUDICATION, Lane.BOUNDARY):
            return Response.OUT_OF_SCOPE in said
        return bool(said)


def team_grants(
    actor: Actor, matrix: Iterable[Grant] | None = None
) -> dict[Membership, list[Grant]]:
    """What each member holds today: under the matrix in force, or under a proposed one."""
    grants = list(actor.authority.grants if matrix is None else matrix)
    today = timezone.localdate()
    return {member: grants_held(grants, member.person, today) for member in team(actor.project)}
