"""A bound on a mean that is valid at any sample size, and however often it is looked at.

A gambler bets that the mean is below a margin. Were it not, their wealth would reach 1/alpha with
a chance of at most alpha. Arrays hold the observations on their last axis, so that a simulation
runs the very code that a gate does.
"""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

    Array = NDArray[np.float64]


class Stakes(NamedTuple):
    fractions: tuple[float, ...]
    weights: tuple[float, ...]


# Bold, since few matters are sealed and two versions mostly agree.
ADMISSION = Stakes((0.2, 0.5, 0.99), (0.10, 0.15, 0.75))
# Small stakes as well: bold ones alone could never show that a rate of 10% exceeds 5%.
AUDIT = Stakes((0.005, 0.015, 0.04, 0.1, 0.2, 0.5, 0.99), (1 / 7,) * 7)
PRECISION = 1e-9


def log_wealth(
    values: "ArrayLike",
    margin: float,
    *,
    sizes: "ArrayLike" = 1.0,
    ceiling: float = 1.0,
    stakes: Stakes = ADMISSION,
) -> "Array":
    """After each observation. No value exceeds `ceiling`; `sizes`, in [0, 1], weigh them."""
    import numpy as np

    gains = np.asarray(sizes) * (margin - np.asarray(values, dtype=float)) / (ceiling - margin)
    total = np.full(gains.shape, -np.inf)
    for fraction, weight in zip(*stakes, strict=True):
        total = np.logaddexp(total, math.log(weight) + np.log1p(fraction * gains).cumsum(axis=-1))
    return total


def enough(alpha: float) -> float:
    """The log wealth at which a margin is met."""
    if not 0 < alpha < 1:
        raise ValueError(f"alpha must lie between 0 and 1, not {alpha}")
    return -math.log(alpha)


def upper_bound(
    values: Sequence[float],
    alpha: float,
    *,
    sizes: "ArrayLike" = 1.0,
    floor: float = -1.0,
    ceiling: float = 1.0,
    stakes: Stakes = ADMISSION,
    looks: Sequence[int] = (),
) -> float:
    """The smallest margin that is met: by all the values, or after any count in `looks`."""
    needed = enough(alpha)
    after = [count - 1 for count in looks or [len(values)] if count]
    unmet, met = floor, ceiling
    while after and met - unmet > PRECISION:
        margin = (unmet + met) / 2
        wealth = log_wealth(values, margin, sizes=sizes, ceiling=ceiling, stakes=stakes)
        if wealth[after].max() >= needed:
            met = margin
        else:
            unmet = margin
    return met


def lower_bound(
    values: Sequence[float],
    alpha: float,
    *,
    sizes: "ArrayLike" = 1.0,
    floor: float = -1.0,
    stakes: Stakes = ADMISSION,
    looks: Sequence[int] = (),
) -> float:
    """The mirror of `upper_bound`."""
    mirrored = [-value for value in values]
    return 0.0 - upper_bound(
        mirrored, alpha, sizes=sizes, floor=-1.0, ceiling=-floor, stakes=stakes, looks=looks
    )
