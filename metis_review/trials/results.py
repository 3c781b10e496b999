"""What a trial reports. It holds counts and rates, and names no record."""

from decimal import Decimal

from metis_review.study.results import FEW_MATTERS, Rate
from pipeline.contracts import Value


class Range(Value):
    low: float
    high: float


class Estimated(Value):
    """A rate over all cases of some kind, from those that the panel drew, each by its weight."""

    count: int
    drawn: int
    unknown: int
    rate: Range | None  # with the unknown at their best, and at their worst; none if none was drawn
    by_matter: Range | None  # the middle 95% of resamplings of whole matters


class ArmResult(Value):
    matters: int
    cases: int
    unscored: int
    drawn_flagged: int

    escaped: Estimated  # the primary endpoint
    escaped_bounds: Range  # 95% for these matters, valid at any sample size
    beyond_baseline: Range | None  # by matter; below zero is better
    escaped_by_field: dict[str, Estimated]
    withheld: int

    questions: int
    minutes: float
    finds: list[float]  # the minutes spent when each error was found
    compute_seconds: float
    candidate_tokens: int
    candidate_dollars: Decimal
    coverage: Rate
    overruled: Rate  # answers that the panel does not allow, of those that it checked

    @property
    def verdict(self) -> str:
        """Resampling a few matters gives too narrow an interval to claim anything by."""
        difference = self.beyond_baseline
        if not difference or self.matters < FEW_MATTERS or difference.low <= 0 <= difference.high:
            return "Inconclusive"
        return "Fewer escape" if difference.high < 0 else "More escape"

    @property
    def minutes_per_error(self) -> float | None:
        return self.minutes / len(self.finds) if self.finds else None


class Findings(Value):
    arms: dict[str, ArmResult]
    false_acceptance: dict[str, Estimated]  # by judge, of the errors that the panel found
    panel_minutes: float
    warnings: list[str]
