"""Questions that nobody on the team may answer."""

from collections import Counter
from dataclasses import dataclass
from enum import StrEnum

from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from more_itertools import chunked

from metis_review.accounts.actor import Actor
from metis_review.accounts.models import Membership
from metis_review.records.access import visible
from metis_review.records.models import Wall
from metis_review.reviews.models import LANES, Lane, Slot
from metis_review.reviews.routing import Roster, team_grants, with_scope, within_authority
from metis_review.rules.authority import Action, Grant

# Required questions rank first, and one that nobody may answer rises as others are answered.
MOST_EXAMINED = 5000
MOST_WITH_A_HISTORY = 300
AT_A_TIME = 1000

Grants = dict[Membership, list[Grant]]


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


def stranded(actor: Actor, grants: Grants | None = None) -> list[Stranded]:
    """At the head of each queue, so a page can ask.

    Pass `team_grants` of a proposed matrix to see what it would leave with nobody.
    """
    queue = Slot.objects.filter(project=actor.project).order_by("-rank", "id").values("pk")
    first, *others = (queue.filter(lane=lane)[:MOST_EXAMINED] for lane in Lane)
    heads = Slot.objects.filter(pk__in=first.union(*others, all=True))
    grants = team_grants(actor) if grants is None else grants
    return _among(visible(actor, heads), grants, MOST_WITH_A_HISTORY)


def stranded_anywhere(actor: Actor) -> list[Stranded]:
    """It reads every queue to its end."""
    return _among(visible(actor, Slot.objects.all()), team_grants(actor), None)


def _among(
    slots: QuerySet[Slot], grants: Grants, most_with_a_history: int | None
) -> list[Stranded]:
    pooled = {grant for held in grants.values() for grant in held}
    # Where someone may do a duty in any scope, as is usual, no question need be read.
    in_doubt = LANES.keys() - {grant.action for grant in pooled if not grant.is_narrowed}
    covered = Q(duty__in=LANES.keys() - in_doubt)
    for lane in Lane:
        covered |= within_authority((each for each in pooled if each.action in in_doubt), lane)

    counts: Counter[tuple[Cause, str, str, str]] = Counter()
    uncovered = slots.filter(duty__in=in_doubt).exclude(covered)
    kinds = uncovered.values_list("duty", "field", "question__severity")
    for duty, field, severity, count in kinds.annotate(count=Count("question", distinct=True)):
        counts[Cause.NO_AUTHORITY, duty, field, severity] = count

    # Only a slot with a history of its own can be beyond everyone who has the authority for it.
    walled = Exists(Wall.objects.filter(matter_id=OuterRef("matter_id")))
    particular = slots.filter(covered).filter(Q(started=True) | Q(walled)).order_by("-rank", "id")
    for ids in chunked(particular.values_list("pk", flat=True)[:most_with_a_history], AT_A_TIME):
        some = list(with_scope(Slot.objects.filter(pk__in=ids)))
        roster = Roster.load(some, grants)
        for slot in some:
            if not roster.able_to_answer(slot):
                counts[Cause.NOBODY_LEFT, slot.duty, slot.field, slot.question.severity] += 1
    return [
        Stranded(cause, Action(duty), field, severity, count)
        for (cause, duty, field, severity), count in sorted(counts.items())
    ]
