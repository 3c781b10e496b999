"""The geometry of errors found against effort. The template draws it."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

from metis_review.study.results import ARM_NAMES, Result

LEFT, RIGHT, TOP, BOTTOM = 52, 620, 14, 290
PLOTTED = ("controller", "disagreement", "random")
MOST_TICKS = 6
POINTS = 300
LINE_HEIGHT = 16


class Effort(NamedTuple):
    """In questions or in minutes."""

    spent: float
    finds: Sequence[float]  # what had been spent when each error was found


@dataclass(frozen=True)
class Curve:
    arm: str
    points: str
    found: int
    label_y: int


@dataclass(frozen=True)
class Plot:
    curves: list[Curve]
    across: list[tuple[int, int]]  # each tick's value, and its coordinate
    up: list[tuple[int, int]]
    left: int = LEFT
    right: int = RIGHT
    bottom: int = BOTTOM

    @property
    def width(self) -> int:
        """With room for the longest arm's name."""
        return RIGHT + max(160, *(7 * len(ARM_NAMES[curve.arm]) + 40 for curve in self.curves))


def efforts_in(result: Result) -> dict[str, Effort]:
    return {name: Effort(result.arms[name].questions, result.arms[name].finds) for name in PLOTTED}


def plot(arms: Mapping[str, Effort]) -> Plot:
    most = max(1, *(arm.spent for arm in arms.values()))
    errors = _ticks(max(1, *(len(arm.finds) for arm in arms.values())))

    def x(spent: float) -> int:
        return round(LEFT + (RIGHT - LEFT) * spent / most)

    def y(found: int) -> int:
        return round(BOTTOM - (BOTTOM - TOP) * found / errors[-1])

    curves, free_from = [], TOP
    for name, arm in sorted(arms.items(), key=lambda each: -len(each[1].finds)):
        steps = [*(arm.spent * step / POINTS for step in range(POINTS)), arm.spent]
        points = " ".join(f"{x(spent)},{y(bisect_right(arm.finds, spent))}" for spent in steps)
        label_y = max(y(len(arm.finds)), free_from)
        curves.append(Curve(name, points, len(arm.finds), label_y))
        free_from = label_y + LINE_HEIGHT
    across = [(tick, x(tick)) for tick in _ticks(int(most)) if tick <= most]
    return Plot(curves, across, [(tick, y(tick)) for tick in errors])


def _ticks(highest: int) -> range:
    """Round numbers from zero to `highest` or just past it."""
    steps = (digit * 10**power for power in count() for digit in (1, 2, 5))
    step = next(step for step in steps if step * MOST_TICKS >= highest)
    return range(0, highest + step, step)
