"""Drawn cases scored against their blind labels, and what an audit's cases show."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from metis_review.audits.models import Audit, DrawnCase
from metis_review.runs.grading import is_right
from metis_review.runs.models import Attempt, Candidate
from metis_review.runs.queries import standing_among
from metis_review.stats.designs import random_cases
from metis_review.stats.estimates import estimate, weighted_rate
from metis_review.stats.samples import Sample, losses
from pipeline.contracts import NOT_EXECUTED
from pipeline.rubric import Field, Rubric

ALPHA = 0.025  # on each side, so that the two bounds make a 95% interval


@dataclass(frozen=True)
class Scored:
    drawn: DrawnCase
    field: Field
    attempt: Attempt | None  # None if the agent never ran on the case

    @property
    def loss(self) -> float | None:
        if self.attempt is None or not self.drawn.allowed:
            return None
        return float(not is_right(self.field, self.drawn.allowed, self.attempt))

    @property
    def outcome(self) -> str:
        if self.attempt is None:
            return "not_run"
        if self.loss is None:
            return "no_label"
        if not self.loss:
            return "right"
        return "wrong" if self.attempt.answered else "no_answer"


def score(cases: Sequence[DrawnCase], rubric: Rubric, candidate: Candidate) -> list[Scored]:
    attempts = Attempt.objects.filter(
        candidate=candidate, record_id__in={case.record_id for case in cases}
    ).exclude(outcome__in=NOT_EXECUTED)
    columns = ("candidate", "record", "field", "repeat", "outcome", "label")
    answers = {each.case_key: each for each in standing_among(attempts.only(*columns))}
    return [Scored(case, rubric.field(case.field), answers.get(case.case_key)) for case in cases]


def count_outcomes(cases: Iterable[Scored]) -> dict[str, int]:
    counts = Counter(case.outcome for case in cases)
    return {name: counts[name] for name in ("right", "wrong", "no_answer", "not_run", "no_label")}


def scored_cases(audit: Audit) -> list[Scored]:
    cases = list(audit.labelling.cases.select_related("label").order_by("id"))
    return score(cases, audit.rubric.rubric, audit.candidate)


def sample_of(audit: Audit, cases: Sequence[Scored]) -> Sample:
    probabilities = {case.drawn.unit: case.drawn.probability for case in cases}
    found = {case.drawn.unit.case: case.loss for case in cases}
    return losses(random_cases(probabilities, audit.frame.size), found)


def describe(audit: Audit, cases: Sequence[Scored]) -> dict[str, Any]:
    """The rate over everything assigned, and beside it coverage and the error among answers."""
    sample = sample_of(audit, cases)
    answered = {case.drawn.case_key for case in cases if case.attempt and case.attempt.answered}
    among_answered = weighted_rate(sample.of_cases(answered))
    covered = sum(1 / case.drawn.probability for case in cases if case.drawn.case_key in answered)
    strata = {
        name: sample.of_cases({case.drawn.case_key for case in cases if case.drawn.stratum == name})
        for name in sorted({case.drawn.stratum for case in cases if audit.strata})
    }
    return {
        "estimate": asdict(estimate(sample, ALPHA)),
        "strata": [{"name": n, "estimate": asdict(estimate(s, ALPHA))} for n, s in strata.items()],
        "coverage": covered / audit.frame.size,
        "answered": len(answered),
        "among_answered": among_answered._asdict() if among_answered else None,
        "outcomes": count_outcomes(cases),
        "simulated": any(case.drawn.label.simulated for case in cases if case.drawn.label),
    }
