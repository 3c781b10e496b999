"""Two candidates compared on the same cases."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from metis_review.stats.intervals import Interval, Rate


@dataclass(frozen=True)
class Paired:
    both_right: int = 0
    fixed: int = 0
    broke: int = 0
    both_wrong: int = 0
    per_matter: float = 1  # see `cases_per_matter`

    @property
    def total(self) -> int:
        return self.both_right + self.fixed + self.broke + self.both_wrong

    @property
    def before(self) -> Rate:
        return Rate(self.both_right + self.broke, self.total, self.per_matter)

    @property
    def after(self) -> Rate:
        return Rate(self.both_right + self.fixed, self.total, self.per_matter)

    @property
    def change(self) -> float:
        return (self.fixed - self.broke) / self.total

    @property
    def change_interval(self) -> Interval:
        """95%, from the two Wilson intervals and their correlation (Newcombe's method 10)."""
        before, after = self.before, self.after
        margins = math.prod(rate.count * (rate.total - rate.count) for rate in (before, after))
        cross: float = self.both_right * self.both_wrong - self.fixed * self.broke
        if cross > 0:
            cross = max(cross - self.total * self.per_matter / 2, 0)
        correlation = cross / math.sqrt(margins) if margins else 0

        def reach(after_end: float, before_end: float) -> float:
            one = abs(after.count / self.total - after_end)
            other = abs(before.count / self.total - before_end)
            return math.sqrt(max(one**2 - 2 * correlation * one * other + other**2, 0))

        return Interval(
            self.change - reach(after.interval.lower, before.interval.upper),
            self.change + reach(after.interval.upper, before.interval.lower),
        )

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
    # The binomial tail, from its largest term down. Pages ask for it, and scipy is slow to import.
    total = fewer + more
    ways = math.lgamma(total + 1) - math.lgamma(fewer + 1) - math.lgamma(more + 1)
    tail, term = 0.0, math.exp(ways - total * math.log(2))
    while tail + term > tail:
        tail += term
        term *= fewer / (total - fewer + 1)
        fewer -= 1
    return 2 * tail
