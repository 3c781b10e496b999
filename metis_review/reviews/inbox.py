"""What waits for one person."""

from dataclasses import dataclass
from datetime import datetime

from metis_review.accounts.actor import Actor
from metis_review.reviews.models import LANES, Lane, Slot
from metis_review.reviews.queries import MOST_WAITING, count_waiting
from metis_review.reviews.routing import REQUIRED, answerable

WORK = {
    Lane.BOUNDARY: ("boundary question", "The rubric is unclear.", "Word a rule", "boundaries"),
    Lane.ADJUDICATION: ("dispute", "Reviewers differ, or flagged it.", "Adjudicate", "disputes"),
    Lane.BATCH: ("batch question", "A new rule touches these cases.", "Apply it", "batches"),
    Lane.REVIEW: ("question", "Answer blind, then see the machine's answer.", "Review", "review"),
}


@dataclass(frozen=True)
class Waiting:
    noun: str
    explanation: str
    verb: str
    url_name: str
    count: int
    required: int
    due: datetime | None

    @property
    def more(self) -> bool:
        return self.count >= MOST_WAITING


def waiting_for(actor: Actor) -> list[Waiting]:
    return [
        Waiting(*WORK[lane], count, count_waiting(actor, lane, REQUIRED), _due(actor, lane))
        for lane in WORK
        if lane in map(LANES.get, actor.actions) and (count := count_waiting(actor, lane))
    ]


def _due(actor: Actor, lane: Lane) -> datetime | None:
    required = answerable(actor, lane).filter(rank__gte=Slot.REQUIRED).order_by("-rank", "id")
    dates = required.values_list("question__due_at", flat=True)[:MOST_WAITING]
    return min(filter(None, dates), default=None)
