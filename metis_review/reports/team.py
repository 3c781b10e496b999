"""Each reviewer's work: its amount, its cost, and what the reveal did to it."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.contrib.postgres.expressions import ArraySubquery
from django.db.models import Count, F, Min, OuterRef, Q, QuerySet, Subquery, Sum
from django.utils import timezone

from metis_review.accounts.actor import Actor
from metis_review.accounts.queries import members
from metis_review.decisions.models import Decision
from metis_review.gold.queries import valid_gold
from metis_review.pages.paging import MOST_COUNTED
from metis_review.records.access import visible
from metis_review.reports.agreement import Row, blind_agreement, past_the_blind_stage
from metis_review.reviews.access import THIS_CASE, readable_rulings
from metis_review.reviews.models import DrawnTime, Judgment, Question, Slot, Stage
from metis_review.reviews.queries import open_questions, week_start
from metis_review.rubrics.queries import current_rubric
from metis_review.runs.models import Attempt
from metis_review.runs.queries import standing
from pipeline.contracts import Outcome

TIMES = ("scripted", "seconds", "this_week")


@dataclass(frozen=True)
class Reviewer:
    member_id: int
    name: str
    weekly_minutes: int
    simulated: bool
    minutes: float
    minutes_this_week: float
    answers: int = 0
    changes: int = 0
    towards_machine: int = 0
    towards_wrong_machine: int = 0
    corrections: int = 0


@dataclass(frozen=True)
class Cost:
    """Of real people's work alone."""

    minutes: float
    defects: int

    @property
    def minutes_per_defect(self) -> float | None:
        return self.minutes / self.defects if self.defects else None


@dataclass(frozen=True)
class TeamFigures:
    by_tag: list[Row]
    by_roles: list[Row]
    reviewers: list[Reviewer]
    cost: Cost

    @property
    def misled(self) -> int:
        return sum(each.towards_wrong_machine for each in self.reviewers if not each.simulated)


def team_figures(actor: Actor, days: int) -> TeamFigures:
    since = timezone.now() - timedelta(days=days)
    people = _reviewers(actor, since)
    return TeamFigures(*blind_agreement(actor, since), people, _cost(actor, since, people))


def overdue_questions(actor: Actor) -> QuerySet[Question]:
    return open_questions(actor).filter(due_at__lt=timezone.now())


def overdue(actor: Actor) -> QuerySet[Slot, Any]:
    """The oldest, by duty and by the person that it is reserved for."""
    late = overdue_questions(actor).order_by("due_at")
    slots = Slot.objects.filter(question__in=late[:MOST_COUNTED])
    groups = slots.values("duty", person=F("reserved_for__username"))
    return groups.annotate(count=Count("*"), since=Min("question__due_at")).order_by("since")


def _reviewers(actor: Actor, since: datetime) -> list[Reviewer]:
    """Everyone who has weekly minutes, or who judged in the period."""
    finals = past_the_blind_stage(actor).filter(stage=Stage.FINAL, created_at__gte=since)
    first = Q(supersedes=None)
    counted = finals.values("reviewer").annotate(
        answers=Count("pk", filter=first),
        changes=Count("pk", filter=first & Q(changed=True)),
        corrections=Count("pk", filter=~first),
    )
    counts: dict[int, dict[str, Any]] = {row["reviewer"]: dict(row) for row in counted}
    swayed = _towards_the_machine(actor, finals.filter(first, changed=True))
    times = _times(actor, since)
    rows = []
    for member in members(actor.project):
        person = member.user_id
        if person in times or (member.active and member.weekly_minutes):
            scripted, seconds, this_week = (times[person][name] for name in TIMES)
            figures = counts.get(person, {}) | swayed[person]
            figures.pop("reviewer", None)
            who = (member.pk, member.user.username, member.weekly_minutes)
            rows.append(Reviewer(*who, scripted > 0, seconds / 60, this_week / 60, **figures))
    return rows


def _cost(actor: Actor, since: datetime, team: list[Reviewer]) -> Cost:
    defects = readable_rulings(actor, Decision.objects.all()).filter(
        found_defect=True, simulated=False, successor=None, created_at__gte=since
    )
    return Cost(sum(each.minutes for each in team if not each.simulated), defects.count())


def _times(actor: Actor, since: datetime) -> dict[int, Counter[str]]:
    """On the queue's questions and on drawn ones."""
    times: dict[int, Counter[str]] = defaultdict(Counter)
    queued = visible(actor, Judgment.objects.all())
    for rows in (queued, DrawnTime.objects.filter(project=actor.project)):
        timed = rows.filter(created_at__gte=since).values_list("reviewer")
        for person, *sums in timed.annotate(
            scripted=Count("pk", filter=Q(simulated=True)),
            seconds=Sum("active_seconds"),
            this_week=Sum("active_seconds", filter=Q(created_at__gte=week_start()), default=0),
        ):
            times[person].update(dict(zip(TIMES, sums, strict=True)))
    return times


def _towards_the_machine(actor: Actor, changed: QuerySet[Judgment]) -> dict[int, Counter[str]]:
    """Who took up a machine's answer that they had rejected, and whether gold now rejects it."""
    shown = Attempt.objects.filter(
        outcome=Outcome.ANSWERED, created_at__lte=OuterRef("created_at"), **THIS_CASE
    )
    alike = changed.annotate(
        labels=ArraySubquery(standing(shown).values("label")),
        gold=Subquery(valid_gold(actor).filter(**THIS_CASE).values("allowed")[:1]),
    ).values_list("reviewer", "field", "initial__values", "values", "labels", "gold")
    fields = {field.id: field for field in current_rubric(actor).rubric.fields}
    counts: dict[int, Counter[str]] = defaultdict(Counter)
    for person, name, before, after, labels, gold, times in alike.annotate(times=Count("*")):
        allows = fields[name].allows
        taken = [label for label in labels if allows(after, label) and not allows(before, label)]
        if taken:
            counts[person]["towards_machine"] += times
        if gold and any(not allows(gold, label) for label in taken):
            counts[person]["towards_wrong_machine"] += times
    return counts
