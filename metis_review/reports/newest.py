"""What the newest version of the agent did."""

from collections import Counter
from dataclasses import dataclass

from django.db.models import Exists, OuterRef

from metis_review.accounts.actor import Actor
from metis_review.gold.queries import valid_gold
from metis_review.reports.scores import Score, scored
from metis_review.reviews.queries import open_questions
from metis_review.rubrics.queries import current_rubric
from metis_review.runs.models import Attempt, Candidate, Signal

MINUTES_PER_QUESTION = 3


@dataclass(frozen=True)
class Newest:
    candidate: Candidate
    previous: Candidate | None
    by_kind: dict[str, Counter[str]]
    questions: int

    @property
    def minutes(self) -> int:
        return self.questions * MINUTES_PER_QUESTION


def newest(actor: Actor) -> Newest | None:
    has_answers = Exists(Attempt.objects.filter(candidate=OuterRef("pk")))
    latest = list(Candidate.objects.filter(has_answers, project=actor.project).order_by("-id")[:2])
    if not latest:
        return None
    rubric = current_rubric(actor).rubric
    kinds = {field.id: field.kind for field in rubric.fields}
    by_kind: dict[str, Counter[str]] = {}
    for version, (now, *before) in scored(rubric, valid_gold(actor), *latest):
        counts = by_kind.setdefault(kinds[version.field], Counter())
        counts.update([now, "gold"])
        if (
            before
            and Score.NOT_RUN not in (now, *before)
            and (now == Score.RIGHT) != (before == [Score.RIGHT])
        ):
            counts["fixed" if now == Score.RIGHT else "broke"] += 1
    doubted = Signal.objects.filter(
        attempt__candidate=latest[0],
        attempt__record=OuterRef("record"),
        attempt__field=OuterRef("field"),
    )
    questions = open_questions(actor).filter(Exists(doubted)).count()
    return Newest(latest[0], latest[1] if latest[1:] else None, by_kind, questions)
