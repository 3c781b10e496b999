"""Drawn cases scored against their blind labels."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from operator import attrgetter

from metis_review.audits.models import Audit, DrawnCase
from metis_review.rules.clues import tags_of_error
from metis_review.rules.labelling import is_serious
from metis_review.rules.policy import Policy
from metis_review.runs.grading import is_right
from metis_review.runs.models import Attempt, Candidate
from metis_review.runs.queries import standing_among
from metis_review.stats.designs import random_cases, whole_matters
from metis_review.stats.samples import Sample, as_draws, losses
from pipeline.contracts import NOT_EXECUTED, Outcome
from pipeline.rubric import Field, Rubric

ALPHA = 0.025  # on each side, so that the two bounds make a 95% interval
LOSS = attrgetter("loss")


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
    def tags(self) -> tuple[str, ...]:
        """Of its error, as far as the two answers show."""
        if not (self.attempt and self.loss):
            return ()
        if self.attempt.answered:
            return tags_of_error(self.field, self.attempt.label, self.drawn.allowed)
        return ("abstention" if self.attempt.outcome == Outcome.ABSTAINED else "unclassified",)

    @property
    def outcome(self) -> str:
        if self.attempt is None:
            return "not_run"
        if self.loss is None:
            return "no_label"
        if not self.loss:
            return "right"
        return "wrong" if self.attempt.answered else "no_answer"

    def failed_seriously(self, policy: Policy) -> bool | None:
        """Giving no answer misleads nobody, so a labeller's grade bears only on a wrong one."""
        if self.outcome == "wrong":
            return is_serious(self.tags, self.drawn.graded_serious, policy)
        return None if self.loss is None else bool(self.loss) and policy.is_serious(self.tags)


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


def by_case(
    audit: Audit, cases: Sequence[Scored], loss: Callable[[Scored], float | None] = LOSS
) -> Sample:
    probabilities = {case.drawn.unit: case.drawn.probability for case in cases}
    design = (
        whole_matters(probabilities)
        if audit.by_matter
        else random_cases(probabilities, audit.frame.size)
    )
    return losses(design, {case.drawn.case_key: loss(case) for case in cases})


def independent(audit: Audit, sample: Sample) -> Sample:
    """With one observation for each thing that was drawn."""
    return as_draws(sample, audit.frame.size) if audit.by_matter else sample


def sample_of(audit: Audit, cases: Sequence[Scored]) -> Sample:
    return independent(audit, by_case(audit, cases))
