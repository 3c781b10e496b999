"""Rates that keep their denominators, and how far each could be from the truth."""

import math
from collections.abc import Collection
from dataclasses import dataclass, field
from statistics import NormalDist
from typing import NamedTuple


class Interval(NamedTuple):
    lower: float
    upper: float


@dataclass(frozen=True)
class Rate:
    count: int
    total: int
    per_matter: float = field(default=1, compare=False)  # see `cases_per_matter`

    def __post_init__(self) -> None:
        _require_counts(self.count, self.total)

    def __add__(self, other: "Rate") -> "Rate":
        return Rate(self.count + other.count, self.total + other.total)

    def __str__(self) -> str:
        return f"{self.count:,} of {self.total:,}"

    @property
    def value(self) -> float | None:
        return self.count / self.total if self.total else None

    @property
    def interval(self) -> Interval:
        return wilson(self.count / self.per_matter, self.total / self.per_matter)


def cases_per_matter(sizes: Collection[int]) -> float:
    """How many cases make one observation, if all of a matter's go the same way (Kish).

    How far they do is not estimated: a sample that missed the rare bad matter would say not at all.
    """
    return sum(size * size for size in sizes) / sum(sizes) if any(sizes) else 1


def wilson(count: float, total: float, confidence: float = 0.95) -> Interval:
    """Two-sided, without continuity correction. With nothing observed it is 0 to 1."""
    _require_counts(count, total)
    _require_confidence(confidence)
    z = NormalDist().inv_cdf((1 + confidence) / 2)
    centre = count + z * z / 2
    margin = z * math.sqrt(count * (total - count) / max(total, 1) + z * z / 4)
    return Interval(
        0.0 if count == 0 else (centre - margin) / (total + z * z),
        1.0 if count == total else (centre + margin) / (total + z * z),
    )


def exact_upper_bound(count: int, total: int, confidence: float = 0.95) -> float:
    """One-sided Clopper-Pearson. With nothing observed it is 1, so no limit is met."""
    _require_counts(count, total)
    _require_confidence(confidence)
    if count == total:
        return 1.0
    from scipy.special import betaincinv

    return float(betaincinv(count + 1, total - count, confidence))


def _require_counts(count: float, total: float) -> None:
    if not 0 <= count <= total:
        raise ValueError(f"{count} of {total} is not a possible count")


def _require_confidence(confidence: float) -> None:
    if not 0 < confidence < 1:
        raise ValueError(f"confidence must lie between 0 and 1, not {confidence}")
