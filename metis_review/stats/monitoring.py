"""Whether audits show that a deployed version is wrong more often than its registered limit."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from metis_review.stats.estimates import Estimate, confidence_sequence, estimate
from metis_review.stats.intervals import Rate, exact_upper_bound
from metis_review.stats.multiplicity import Correction, alpha_per_claim
from metis_review.stats.samples import Sample


class Standing(StrEnum):
    BREACHED = "breached"
    WITHIN = "within"
    UNDECIDED = "undecided"
    LOOKS_SPENT = "looks_spent"


@dataclass(frozen=True)
class Monitoring:
    limit: float
    alpha: float = 0.05
    looks: int | None = None  # so many audits, each judged alone; None is a confidence sequence

    def __post_init__(self) -> None:
        if not (0 < self.limit < 1 and 0 < self.alpha < 1) or (
            self.looks is not None and self.looks < 1
        ):
            raise ValueError("the limit and alpha lie between 0 and 1, and looks are at least 1")


@dataclass(frozen=True)
class Reading:
    standing: Standing
    estimate: Estimate | None  # what the standing rests on
    audits: int


def monitor(audits: Sequence[Sample], plan: Monitoring) -> Reading:
    """Read every audit, in the order drawn. It is safe to read again after each label.

    An undecided case counts as right towards a breach and as wrong towards `WITHIN`, so an early
    reading never says more than the finished audit will.
    """
    if not audits:
        return Reading(Standing.UNDECIDED, None, 0)
    if plan.looks is None:
        # Good months must not hide a bad one, so a sequence starts at every audit.
        found = [
            confidence_sequence(audits[start:], alpha_from(start, plan.alpha))
            for start in range(len(audits))
        ]
        present = found[0] if found[-1].worst <= plan.limit else found[-1]
    else:
        alpha = alpha_per_claim(plan.alpha, plan.looks, Correction.BONFERRONI)
        found = [estimate(audit, alpha) for audit in audits[: plan.looks]]
        present = found[-1]
    strongest = max(found, key=lambda bounds: bounds.lower)
    if strongest.lower > plan.limit:
        return Reading(Standing.BREACHED, strongest, len(audits))
    if len(audits) > len(found):
        return Reading(Standing.LOOKS_SPENT, present, len(audits))
    is_within = max(present.upper, present.worst) <= plan.limit
    return Reading(Standing.WITHIN if is_within else Standing.UNDECIDED, present, len(audits))


def least_share(audits: Sequence[Rate], plan: Monitoring) -> float:
    """The highest lower bound that any audit gives on the share of matters that fail."""
    bounds = [0.0]
    for number, failed in enumerate(audits[: plan.looks]):
        alpha = plan.alpha / plan.looks if plan.looks else alpha_from(number, plan.alpha)
        bounds.append(1 - exact_upper_bound(failed.total - failed.count, failed.total, 1 - alpha))
    return max(bounds)


def alpha_from(start: int, alpha: float) -> float:
    """A half, a sixth, a twelfth and so on, which never sum to more than the whole."""
    return alpha / ((start + 1) * (start + 2))
