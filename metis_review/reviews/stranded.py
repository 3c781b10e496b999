"""Questions that nobody on the team may answer."""

from collections import Counter
from dataclasses import dataclass
from enum import StrEnum

from django.db.models import Count, Exists, OuterRef, Q, QuerySet

from metis_review.accounts.actor import Actor
from metis_review.accounts.models import Membership
from metis_review.records.models import Wall
from metis_review.reviews.models import Lane, Slot
from metis_review.reviews.routing import Roster, team_grants, with_scope, within_authority
from metis_review.rules.authority import Action, Grant

# Required questions rank first, and one that nobody may answer rises as others are answered.
MOST_EXAMINED = 5000
MOST_WITH_A_HISTORY = 300


class Cause(StrEnum):
    NO_AUTHORITY = "no_authority"
    NOBODY_LEFT = "nobody_left"  # those with the authority are screened, or have had their say


@dataclass(frozen=True)
class Stranded:
    cause: Cause
    duty: Action
    field: str
    severity: str
    questions: int


def stranded(actor: Actor, grants: dict[Membership, list[Grant]] | None = None) -> list[Stranded]:
    """Pass `team_grants` of a proposed matrix to see what it would leave with nobody."""
    grants = team_grants(actor) if grants is None else grants
    pooled = {grant for held in grants.values() for grant in held}
    covered = Q(pk__in=[])
    for lane in Lane:
        covered |= within_authority(pooled, lane)
    slots = _first_in_each_lane(actor, MOST_EXAMINED)

    counts: Counter[tuple[Cause, str, str, str]] = Counter()
    kinds = slots.exclude(covered).values_list("duty", "field", "question__severity")
    for duty, field, severity, count in kinds.annotate(count=Count("question", distinct=True)):
        counts[Cause.NO_AUTHORITY, duty, field, severity] = count

    # Only a slot with a history of its own can be beyond everyone who has the authority for it.
    walled = Exists(Wall.objects.filter(matter_id=OuterRef("matter_id")))
    particular = slots.filter(covered).filter(Q(started=True) | Q(walled))
    foremost = list(with_scope(particular).order_by("-rank", "id")[:MOST_WITH_A_HISTORY])
    roster = Roster.load(foremost, grants)
    for slot in foremost:
        if not roster.able_to_answer(slot):
            counts[Cause.NOBODY_LEFT, slot.duty, slot.field, slot.question.severity] += 1
    return [
        Stranded(cause, Action(duty), field, severity, count)
        for (cause, duty, field, severity), count in sorted(counts.items())
    ]


def _first_in_each_lane(actor: Actor, count: int) -> QuerySet[Slot]:
    queue = Slot.objects.filter(project=actor.project).order_by("-rank", "id").values("pk")
    first, *others = (queue.filter(lane=lane)[:count] for lane in Lane)
    return Slot.objects.filter(pk__in=first.union(*others, all=True))
