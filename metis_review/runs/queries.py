from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple, TypeVar

from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Subquery

from metis_review.records.models import OnCase
from metis_review.runs.models import Attempt, Candidate, Preference, Rating
from pipeline.contracts import NOT_EXECUTED, Outcome


class Gist(NamedTuple):
    """What a score and a bill need of an attempt. It loads faster than the model."""

    pk: int
    candidate_id: int
    record_id: int
    field: str
    repeat: int
    outcome: str
    label: str
    status: str
    calls: int | None
    cost: Decimal
    seconds: float

    @property
    def case_key(self) -> tuple[int, str]:
        return self.record_id, self.field

    @property
    def answered(self) -> bool:
        return self.outcome == Outcome.ANSWERED


Made = TypeVar("Made", bound=Attempt | Gist)


def standing(attempts: QuerySet[Attempt]) -> QuerySet[Attempt]:
    """One attempt for each candidate and case: the first that ran, never the best of several."""
    others = Attempt.objects.filter(
        candidate=OuterRef("candidate"), record=OuterRef("record"), field=OuterRef("field")
    )
    ran = others.exclude(outcome__in=NOT_EXECUTED)
    earlier = Q(repeat__lt=OuterRef("repeat"))
    return attempts.exclude(Exists(ran.filter(earlier))).exclude(
        Q(outcome__in=NOT_EXECUTED) & (Exists(ran) | Exists(others.filter(earlier)))
    )


def standing_among(attempts: Iterable[Made]) -> list[Made]:
    """The same choice among attempts that are already loaded."""
    chosen: dict[tuple[int, int, str], Made] = {}
    for attempt in sorted(attempts, key=lambda each: (each.outcome in NOT_EXECUTED, each.repeat)):
        chosen.setdefault((attempt.candidate_id, *attempt.case_key), attempt)
    return sorted(chosen.values(), key=lambda attempt: attempt.pk)


def with_answers(project_id: int) -> QuerySet[Candidate]:
    """Newest first."""
    first = Attempt.objects.filter(candidate=OuterRef("pk")).order_by("id").values("created_at")
    candidates = Candidate.objects.filter(project_id=project_id).annotate(began=Subquery(first[:1]))
    return candidates.filter(began__isnull=False).order_by("-id")


def attempts_on(case: OnCase) -> QuerySet[Attempt]:
    return Attempt.objects.filter(record_id=case.record_id, field=case.field)


def result_of(row: Attempt | Rating | Preference) -> str:
    """What it counts as in its run's results."""
    if isinstance(row, Attempt):
        return row.outcome
    return row.verdict if isinstance(row, Rating) else row.winner


def count_by_outcome(attempts: QuerySet[Attempt]) -> dict[str, int]:
    return dict(attempts.values_list("outcome").annotate(count=Count("*")).order_by("outcome"))
