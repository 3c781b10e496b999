"""Two candidates compared on the same cases."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from metis_review.stats.intervals import Rate


@dataclass(frozen=True)
class Paired:
    both_right: int = 0
    fixed: int = 0
    broke: int = 0
    both_wrong: int = 0

    @property
    def total(self) -> int:
        return self.both_right + self.fixed + self.broke + self.both_wrong

    @property
    def before(self) -> Rate:
        return Rate(self.both_right + self.broke, self.total)

    @property
    def after(self) -> Rate:
        return Rate(self.both_right + self.fixed, self.total)

    @property
    def p_value(self) -> float:
        return mcnemar(self.fixed, self.broke)


def paired(cases: Iterable[tuple[bool, bool]]) -> Paired:
    """Count each case's (right before, right after)."""
    counts = Counter(cases)
    return Paired(
        both_right=counts[True, True],
        fixed=counts[False, True],
        broke=counts[True, False],
        both_wrong=counts[False, False],
    )


def mcnemar(fixed: int, broke: int) -> float:
    """The exact two-sided chance of so uneven a split, were neither candidate better."""
    fewer, more = sorted((fixed, broke))
    if fewer < 0:
        raise ValueError(f"{fewer} is not a possible count")
    if more - fewer <= 1:
        return 1.0
    from scipy.special import betainc

    # The binomial tail, in a form whose cost does not grow with the counts.
    return 2 * float(betainc(more, fewer + 1, 0.5))
