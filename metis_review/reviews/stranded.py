"""Questions that nobody on the team may answer."""

from collections import Counter
from dataclasses import dataclass
from enum import StrEnum

from django.db.models import BooleanField, Count, Exists, ExpressionWrapper, OuterRef, Q, QuerySet
from more_itertools import chunked

from metis_review.accounts.actor import Actor
from metis_review.accounts.models import Membership
from metis_review.records.access import visible
from metis_review.records.models import Wall
from metis_review.reviews.models import LANES, Lane, Slot
from metis_review.reviews.routing import Roster, team_grants, within_authority
from metis_review.rules.authority import Action, Grant

# Required questions rank first, and one that nobody may answer rises as others are answered.
MOST_EXAMINED = 5000
MOST_WITH_A_HISTORY = 300
AT_A_TIME = 1000
# Only a slot with a history of its own can be beyond everyone who has the authority for it.
HAS_A_HISTORY = Q(started=True) | Q(Exists(Wall.objects.filter(matter_id=OuterRef("matter_id"))))
ROUTED_BY = (
    *("matter", "record", "field", "duty", "lane", "rank", "reserved_for"),
    *("question__field", "question__tags", "question__severity", "question__record__jurisdiction"),
)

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
    grants = team_grants(actor) if grants is None else grants
    slots = visible(actor, Slot.objects.order_by("-rank", "id"))
    queue = slots.values_list(
        "pk", "duty", "rank", ExpressionWrapper(HAS_A_HISTORY, BooleanField())
    )
    first, *others = (queue.filter(lane=lane)[:MOST_EXAMINED] for lane in Lane)
    heads, in_doubt = list(first.union(*others, all=True)), _duties_in_doubt(grants)
    doubtful = [pk for pk, duty, _, _ in heads if duty in in_doubt]
    in_order = sorted((-rank, pk) for pk, _, rank, has_a_history in heads if has_a_history)
    with_a_history = [pk for _, pk in in_order[:MOST_WITH_A_HISTORY]]
    return _among(
        grants, Slot.objects.filter(pk__in=doubtful), Slot.objects.filter(pk__in=with_a_history)
    )


def stranded_anywhere(actor: Actor) -> list[Stranded]:
    """It reads every queue to its end."""
    slots = visible(actor, Slot.objects.all())
    return _among(team_grants(actor), slots, slots.filter(HAS_A_HISTORY))


def _duties_in_doubt(grants: Grants) -> set[Action]:
    """Where someone may do a duty in any scope, as is usual, no question need be read."""
    return LANES.keys() - {g.action for held in grants.values() for g in held if not g.is_narrowed}


def _among(grants: Grants, slots: QuerySet[Slot], with_a_history: QuerySet[Slot]) -> list[Stranded]:
    in_doubt = _duties_in_doubt(grants)
    narrowed = {grant for held in grants.values() for grant in held if grant.action in in_doubt}
    covered = Q(duty__in=LANES.keys() - in_doubt)
    for lane in Lane:
        covered |= within_authority(narrowed, lane)

    counts: Counter[tuple[Cause, str, str, str]] = Counter()
    uncovered = slots.filter(duty__in=in_doubt).exclude(covered)
    kinds = uncovered.values_list("duty", "field", "question__severity")
    for duty, field, severity, count in kinds.annotate(count=Count("question", distinct=True)):
        counts[Cause.NO_AUTHORITY, duty, field, severity] = count

    particular = with_a_history.filter(covered).select_related("question__record").only(*ROUTED_BY)
    for some in chunked(particular.iterator(AT_A_TIME), AT_A_TIME):
        roster = Roster.load(some, grants)
        for slot in some:
            if not roster.has_someone_for(slot):
                counts[Cause.NOBODY_LEFT, slot.duty, slot.field, slot.question.severity] += 1
    return [
        Stranded(cause, Action(duty), field, severity, count)
        for (cause, duty, field, severity), count in sorted(counts.items())
    ]
