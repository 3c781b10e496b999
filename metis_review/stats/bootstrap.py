"""How much a result moves when matters are resampled. A description, never a bound."""

from typing import NamedTuple

from metis_review.stats.samples import Sample, require_sample

RESAMPLES = 2000


class Spread(NamedTuple):
    """Shaped unlike an `Estimate` on purpose, so that no gate can take one."""

    low: float  # the middle 95% of resampled means, from unknown cases at their best
    high: float  # to unknown cases at their worst
    matters: int


def spread_across_matters(sample: Sample, seed: int = 0) -> Spread | None:
    """The cluster bootstrap of the design-weighted mean over cases. None with under two matters."""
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
    low, high = np.quantile(best / weight, 0.025), np.quantile(worst / weight, 0.975)
    return Spread(float(low), float(high), count)
