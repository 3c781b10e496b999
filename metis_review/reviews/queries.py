from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, time, timedelta

from django.db.models import Exists, OuterRef, QuerySet, Sum
from django.utils import timezone
from more_itertools import take

from metis_review.accounts.actor import Actor
from metis_review.records.access import visible
from metis_review.reviews import routing
from metis_review.reviews.access import THIS_CASE
from metis_review.reviews.forms import Typed
from metis_review.reviews.models import Draft, Judgment, Lane, Question, Slot, Stage
from metis_review.rules.authority import Action

MOST_COUNTED = 100


@dataclass(frozen=True)
class Sitting:
    """The slots that one person holds in a lane, and the answers that they have locked."""

    slots: list[Slot]
    initials: dict[int, Judgment]

    @property
    def blind(self) -> list[Slot]:
        return [slot for slot in self.slots if slot.question_id not in self.initials]

    def slot_for(self, question_id: int) -> Slot | None:
        return next((slot for slot in self.slots if slot.question_id == question_id), None)


def held(actor: Actor, lane: Lane) -> QuerySet[Slot]:
    return Slot.objects.filter(project=actor.project, holder_id=actor.reviewer.user_id, lane=lane)


def sitting(actor: Actor, lane: Lane, field_order: Iterable[str]) -> Sitting:
    """In the rubric's order, which says nothing of why each question was chosen."""
    order = {field: position for position, field in enumerate(field_order)}
    mine = routing.with_scope(visible(actor, held(actor, lane)))
    slots = [slot for slot in mine if actor.may(Action(slot.duty), slot.question.scope)]
    slots.sort(key=lambda slot: (slot.record_id, order[slot.field]))
    duties = {slot.question_id: slot.duty for slot in slots}
    locked = Judgment.objects.filter(
        question_id__in=duties, reviewer_id=actor.user_id, stage=Stage.INITIAL
    )
    return Sitting(slots, {j.question_id: j for j in locked if j.duty == duties[j.question_id]})


def open_questions(actor: Actor) -> QuerySet[Question]:
    return visible(actor, Question.objects.filter(state=Question.State.OPEN))


def standing_finals(question: Question) -> list[Judgment]:
    """Oldest first, without those that their authors have since corrected."""
    finals = list(Judgment.objects.filter(question=question, stage=Stage.FINAL).order_by("id"))
    corrected = {final.supersedes_id for final in finals}
    return [final for final in finals if final.pk not in corrected]


def own_finals(actor: Actor) -> QuerySet[Judgment]:
    mine = Judgment.objects.filter(reviewer_id=actor.user_id, stage=Stage.FINAL)
    return visible(actor, mine).order_by("-created_at")


def is_asked_again(**such_that: str) -> Exists:
    """A condition on judgments: is there a later question on the case?"""
    return Exists(Question.objects.filter(pk__gt=OuterRef("question_id"), **THIS_CASE, **such_that))


def drafts(actor: Actor, question_ids: Iterable[int], stage: Stage) -> dict[int, Typed]:
    mine = Draft.objects.filter(
        reviewer_id=actor.user_id, question_id__in=question_ids, stage=stage
    )
    return dict(mine.values_list("question_id", "content"))


def week_start() -> datetime:
    today = timezone.localdate()
    monday = today - timedelta(days=today.weekday())
    return datetime.combine(monday, time.min, timezone.get_current_timezone())


def minutes_left(actor: Actor) -> int:
    """Of this person's weekly minutes. The week starts on Monday."""

    def load() -> int:
        spent = Judgment.objects.filter(
            project=actor.project, reviewer_id=actor.user_id, created_at__gte=week_start()
        ).aggregate(seconds=Sum("active_seconds", default=0))
        return max(0, actor.reviewer.weekly_minutes - int(spent["seconds"]) // 60)

    return actor.remember("minutes left", load)


def count_waiting(actor: Actor, lane: Lane, *, required: bool = False) -> int:
    """What this person holds or would be offered. Counting stops at MOST_COUNTED."""
    slots = routing.free(actor, lane)
    mine = routing.answerable(actor, lane).filter(
        holder_id=actor.user_id, lease_until__gte=timezone.now()
    )
    if required:
        slots, mine = (each.filter(rank__gte=Slot.REQUIRED) for each in (slots, mine))
    offered = take(MOST_COUNTED, routing.offers(actor, slots, MOST_COUNTED))
    return min(MOST_COUNTED, mine.count() + len(offered))
