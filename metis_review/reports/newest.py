"""What the newest version of the agent did."""

from collections import Counter
from dataclasses import dataclass

from django.db.models import Exists, OuterRef

from metis_review.accounts.actor import Actor
from metis_review.gold.queries import valid_gold
from metis_review.reports.scores import Score, scored
from metis_review.reviews.models import Stage
from metis_review.reviews.pace import minutes_for
from metis_review.reviews.queries import open_questions
from metis_review.rubrics.queries import current_rubric
from metis_review.runs.models import Attempt, Candidate, Signal
from metis_review.runs.queries import with_answers


@dataclass(frozen=True)
class Newest:
    candidate: str
    previous: str | None
    by_kind: dict[str, Counter[str]]
    questions: int
    minutes: float


def newest(actor: Actor) -> Newest | None:
    """Reads all gold, so pages ask `figures` for it."""
    latest = list(with_answers(actor.project_id)[:2])
    if not latest:
        return None
    rubric = current_rubric(actor).rubric
    kinds = {field.id: field.kind for field in rubric.fields}
    by_kind: dict[str, Counter[str]] = {}
    for version, (now, *before) in scored(rubric, valid_gold(actor), *latest):
        counts = by_kind.setdefault(kinds[version.field], Counter())
        counts.update([now.value, "gold"])
        comparable = before and Score.NOT_RUN not in (now, *before)
        if comparable and (now == Score.RIGHT) != (before == [Score.RIGHT]):
            counts["fixed" if now == Score.RIGHT else "broke"] += 1
    previous = latest[1].name if latest[1:] else None
    questions = _new_questions(actor, latest[0])
    minutes = questions * sum(minutes_for(actor, stage) for stage in Stage)
    return Newest(latest[0].name, previous, by_kind, questions, minutes)


def _new_questions(actor: Actor, candidate: Candidate) -> int:
    """Not those that were waiting before it gave its first answer."""
    began = Attempt.objects.filter(candidate=candidate).only("created_at").earliest("id").created_at
    doubted = Signal.objects.filter(
        attempt__candidate=candidate,
        attempt__record=OuterRef("record"),
        attempt__field=OuterRef("field"),
    )
    return open_questions(actor).filter(Exists(doubted), created_at__gte=began).count()
