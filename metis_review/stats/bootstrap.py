"""How much a result moves when matters are resampled. A description, never a bound."""

from typing import TYPE_CHECKING, NamedTuple

from metis_review.stats.samples import Sample, require_sample

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

RESAMPLES = 2000


class Spread(NamedTuple):
    """Shaped unlike an `Estimate` on purpose, so that no gate can take one."""

    low: float  # the middle 95% of resampled means, from unknown cases at their best
    high: float  # to unknown cases at their worst
    matters: int


def spread_across_matters(sample: Sample, seed: int = 0) -> Spread | None:
    """The cluster bootstrap of the design-weighted mean over cases. None with under two matters."""
    means = _resampled_means(sample, seed)
    return _middle(*means) if means else None


def spread_between(one: Sample, other: Sample, seed: int = 0) -> Spread | None:
    """Of the first mean less the second, where the two samples share no matter."""
    first, second = _resampled_means(one, seed), _resampled_means(other, seed + 1)
    if not first or not second:
        return None
    return _middle(
        first.best - second.worst, first.worst - second.best, first.matters + second.matters
    )


class _Means(NamedTuple):
    best: "NDArray[np.float64]"
    worst: "NDArray[np.float64]"
    matters: int


def _resampled_means(sample: Sample, seed: int) -> _Means | None:
    require_sample(sample)
    import numpy as np

    sums = [
        np.sum([(s.weight * s.best, s.weight * s.worst, s.weight) for s in matter], axis=0)
        for matter in sample.by_matter()
    ]
    totals = np.array([matter for matter in sums if matter[2]])
    count = len(totals)
    if count < 2:
        return None
    chance = np.random.default_rng(seed)
    best, worst, weight = np.array(
        [totals[chance.integers(count, size=count)].sum(axis=0) for _ in range(RESAMPLES)]
    ).T
    return _Means(best / weight, worst / weight, count)


def _middle(best: "NDArray[np.float64]", worst: "NDArray[np.float64]", matters: int) -> Spread:
    import numpy as np

    return Spread(float(np.quantile(best, 0.025)), float(np.quantile(worst, 0.975)), matters)
