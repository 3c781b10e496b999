from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet, Sum
from django.db.models.functions import Now
from django.utils import timezone
from more_itertools import take

from metis_review.accounts.actor import Actor
from metis_review.database.lookups import none_of
from metis_review.database.prepared import prepared
from metis_review.records.access import visible
from metis_review.records.models import Record
from metis_review.reviews import routing
from metis_review.reviews.access import THIS_CASE
from metis_review.reviews.forms import Typed
from metis_review.reviews.models import Draft, DrawnTime, Judgment, Lane, Question, Slot, Stage
from metis_review.rubrics.queries import current_rubric
from metis_review.rules.authority import Action

MOST_WAITING = 100
PLENTY = 20


@dataclass(frozen=True)
class Sitting:
    """The slots that one person holds in a lane, and the answers that they have locked."""

    slots: list[Slot]
    initials: dict[int, Judgment]
    forfeits: bool  # they also hold some that they may no longer answer
    plenty: bool = False  # at least `PLENTY` were seen waiting as these were taken

    @property
    def blind(self) -> list[Slot]:
        return [slot for slot in self.slots if slot.question_id not in self.initials]


def held(actor: Actor, lane: Lane) -> QuerySet[Slot]:
    return Slot.objects.filter(project=actor.project, holder_id=actor.reviewer.user_id, lane=lane)


def sitting(actor: Actor, lane: Lane, loaded: Record | None = None) -> Sitting:
    """In the rubric's order, which says nothing of why each question was chosen."""
    mine = _held_with_questions(actor, lane)
    records = {loaded.pk: loaded} if loaded else {}
    if missing := {slot.record_id for slot in mine} - records.keys():
        records |= {each.pk: each for each in _records(actor, ids=list(missing))}
    slots = []
    for slot in mine:
        if slot.record_id in records:
            slot.question.record = records[slot.record_id]
            if actor.may(Action(slot.duty), slot.question.scope):
                slots.append(slot)
    order = {field.id: at for at, field in enumerate(current_rubric(actor).rubric.fields)}
    slots.sort(key=lambda slot: (slot.record_id, order[slot.field]))
    duties = {slot.question_id: slot.duty for slot in slots if slot.locked}
    locked = _initials(me=actor.reviewer.user_id, question_ids=list(duties)) if duties else []
    initials = {j.question_id: j for j in locked if j.duty == duties[j.question_id]}
    return Sitting(slots, initials, forfeits=len(slots) < len(mine))


@prepared
def _held_with_questions(actor: Actor, lane: Lane) -> QuerySet[Slot]:
    return with_own_work(actor, held(actor, lane).select_related("question"))


@prepared
def _records(actor: Actor, *, ids: list[int]) -> QuerySet[Record]:
    return visible(actor, Record.objects.filter(pk__one_of=ids)).defer("metadata")


def begun(actor: Actor, lane: Lane) -> list[int]:
    """The records on which they have a locked answer to finish. Unlike `sitting`, it reads none."""
    slots = with_own_work(actor, routing.with_scope(visible(actor, held(actor, lane))))
    return [s.record_id for s in slots if s.locked and actor.may(Action(s.duty), s.question.scope)]


def with_own_work(actor: Actor, slots: QuerySet[Slot]) -> QuerySet[Slot]:
    """Says which have an answer locked or a draft, which saves looking for the others'."""
    mine = {"question": OuterRef("question"), "reviewer_id": actor.user_id}
    initials = Judgment.objects.filter(stage=Stage.INITIAL, duty=OuterRef("duty"), **mine)
    work = {"locked": ~none_of(initials), "drafted": ~none_of(Draft.objects.filter(**mine))}
    return slots.annotate(**work)


@prepared
def _initials(*, me: int, question_ids: list[int]) -> QuerySet[Judgment]:
    mine = Judgment.objects.filter(reviewer_id=me, stage=Stage.INITIAL)
    return mine.filter(question__one_of=question_ids)


def open_questions(actor: Actor) -> QuerySet[Question]:
    return visible(actor, Question.objects.filter(state=Question.State.OPEN))


@prepared
def judgments_on(*, question: Question) -> QuerySet[Judgment]:
    """Oldest first."""
    return Judgment.objects.filter(question_id=question.pk).order_by("id")


def standing_finals(judgments: Sequence[Judgment]) -> list[Judgment]:
    """Without those that their authors have since corrected."""
    corrected = {each.supersedes_id for each in judgments}
    return [each for each in judgments if each.stage == Stage.FINAL and each.pk not in corrected]


def own_finals(actor: Actor) -> QuerySet[Judgment]:
    mine = Judgment.objects.filter(reviewer_id=actor.user_id, stage=Stage.FINAL)
    return visible(actor, mine).order_by("-created_at")


def is_asked_again(**such_that: str) -> Exists:
    """A condition on judgments: is there a later question on the case?"""
    return Exists(Question.objects.filter(pk__gt=OuterRef("question_id"), **THIS_CASE, **such_that))


def drafts(actor: Actor, question_ids: Sequence[int], stage: Stage) -> dict[int, Typed]:
    return dict(_drafts(stage, me=actor.reviewer.user_id, question_ids=list(question_ids)))


@prepared
def _drafts(
    stage: Stage, *, me: int, question_ids: list[int]
) -> QuerySet[Draft, tuple[int, Typed]]:
    mine = Draft.objects.filter(reviewer_id=me, stage=stage)
    return mine.filter(question__one_of=question_ids).values_list("question_id", "content")


def week_start() -> datetime:
    today = timezone.localdate()
    monday = today - timedelta(days=today.weekday())
    return datetime.combine(monday, time.min, timezone.get_current_timezone())


def minutes_left(actor: Actor) -> int:
    """Of this person's weekly minutes. The week starts on Monday."""

    def load() -> int:
        spent: int = sum(seconds for _, seconds in _seconds_spent(actor, since=week_start()))
        return max(0, actor.reviewer.weekly_minutes - spent // 60)

    return actor.remember("minutes left", load)


@prepared
def _seconds_spent(actor: Actor, *, since: datetime) -> QuerySet[Any, tuple[Any, ...]]:
    mine = Q(project=actor.project, reviewer_id=actor.user_id, created_at__gte=since)
    queued, drawn = (
        rows.filter(mine).values_list("reviewer").annotate(Sum("active_seconds"))
        for rows in (Judgment.objects.all(), DrawnTime.objects.all())
    )
    return queued.union(drawn, all=True)


def count_waiting(
    actor: Actor, lane: Lane, among: Q = routing.ANY, most: int = MOST_WAITING
) -> int:
    """What this person holds or would be offered. Counting stops at `most`."""
    offered = len(take(most, routing.offers(actor, lane, among, most)))
    return offered if offered == most else min(most, offered + len(_leased(actor, lane, among)))


@prepared
def _leased(actor: Actor, lane: Lane, among: Q) -> QuerySet[Slot, tuple[int]]:
    mine = routing.answerable(actor, lane).filter(holder_id=actor.user_id, lease_until__gte=Now())
    return mine.filter(among).values_list("pk")
