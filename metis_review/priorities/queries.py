"""Each of these reads a bounded number of rows, however large the project."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from django.db.models import Exists, QuerySet, Subquery, Sum

from metis_review.accounts.actor import Actor
from metis_review.accounts.queries import team
from metis_review.audits.models import BlindAnswer, Labelling
from metis_review.gold.models import GoldVersion
from metis_review.priorities.models import Priority
from metis_review.records.access import visible
from metis_review.records.models import OnCase
from metis_review.reviews.access import THIS_CASE, readable_answers
from metis_review.reviews.models import Judgment, Lane, Purpose, Slot
from metis_review.reviews.queries import week_start
from metis_review.rules.shares import Budget, Share

HIGHEST = 500
IN_TURN = 1500
OF_EACH_LABEL = 100
FIRST_SLOTS = 200
LOTS = 60


class Spending(NamedTuple):
    seconds: int
    shares: list[Share]


def undecided(actor: Actor) -> QuerySet[Priority]:
    """As of when each was last scored."""
    return visible(actor, Priority.objects.filter(index__isnull=False)).defer("reasons")


def decided_since(rows: Iterable[Priority]) -> set[int]:
    these = Priority.objects.filter(pk__in=[row.pk for row in rows])
    decided = these.filter(Exists(GoldVersion.objects.filter(**THIS_CASE)))
    return set(decided.values_list("id", flat=True))


def next_in_turn(actor: Actor, after_id: int) -> list[Priority]:
    return list(undecided(actor).filter(pk__gt=after_id).order_by("id")[:IN_TURN])


def next_lots(actor: Actor) -> list[Priority]:
    return list(undecided(actor).filter(lot__isnull=False).order_by("lot")[:LOTS])


def contenders(actor: Actor, cells: Iterable[tuple[str, str]]) -> list[Priority]:
    """The highest so far, the highest with these fields and labels, and the queue's own head."""
    rows = undecided(actor)
    slots = Slot.objects.filter(project=actor.project, lane=Lane.REVIEW).order_by("-rank", "id")
    own = Subquery(Priority.objects.filter(**THIS_CASE).values("id"))
    queued = list(slots.annotate(own=own).values_list("own", flat=True)[:FIRST_SLOTS])
    found = [*rows.order_by("-index", "id")[:HIGHEST], *rows.filter(pk__in=queued)]
    for field, label in cells:
        found += rows.filter(field=field, label=label).order_by("-index")[:OF_EACH_LABEL]
    return found


def placed_records(actor: Actor) -> list[int]:
    placed = Priority.objects.filter(project=actor.project, place__isnull=False)
    return list(placed.values_list("record_id", flat=True))


def readable_priority(actor: Actor, case: OnCase) -> Priority | None:
    rows = Priority.objects.filter(**case.same_case()).select_related("candidate")
    return readable_answers(actor, rows).first()


def spent_this_week(actor: Actor) -> list[Spending]:
    """By case, with the reserved shares that it counted towards."""
    judgments = Judgment.objects.filter(
        project=actor.project,
        reviewer__in=[member.user_id for member in team(actor.project)],
        created_at__gte=week_start(),
    ).exclude(question__purpose=Purpose.TRIAL)
    by_case = judgments.values("record_id", "field").annotate(
        seconds=Sum("active_seconds"),
        shares=Subquery(Priority.objects.filter(**THIS_CASE).values("shares")),
    )
    return [
        Spending(max(seconds, 1), [Share(share) for share in shares or ()])
        for seconds, shares in by_case.values_list("seconds", "shares")
    ] + _spent_on_audits(actor)


def _spent_on_audits(actor: Actor) -> list[Spending]:
    """A registered audit does what a spot check does, and gives a rate besides."""
    audits = Labelling.objects.filter(project=actor.project, audit__isnull=False)
    answers = BlindAnswer.objects.filter(drawn__labelling__in=audits, created_at__gte=week_start())
    by_case = answers.values("drawn").annotate(seconds=Sum("active_seconds"))
    return [Spending(max(each["seconds"], 1), [Share.AUDIT]) for each in by_case]


def budget_this_week(actor: Actor) -> Budget:
    """A question costs its active time, reading included."""
    budget, spent = Budget.under(actor.policy), spent_this_week(actor)
    seconds = sum(each.seconds for each in spent)
    for each in spent:
        budget.spend(each.shares, each.seconds * len(spent) / seconds)
    return budget


def minutes_this_week(actor: Actor) -> Counter[Share | None]:
    """Under None, all of them."""
    seconds: Counter[Share | None] = Counter()
    for each in spent_this_week(actor):
        seconds.update(dict.fromkeys([None, *each.shares], each.seconds))
    return Counter({share: round(total / 60) for share, total in seconds.items()})
