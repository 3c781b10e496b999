"""The geometry of errors found against effort. The template draws it."""

from bisect import bisect_right
from dataclasses import dataclass
from itertools import count

from metis_review.study.results import Result

LEFT, RIGHT, TOP, BOTTOM = 52, 620, 14, 290
PLOTTED = ("controller", "disagreement", "random")
MOST_TICKS = 6
MOST_POINTS = 300
LINE_HEIGHT = 16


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


def plot(result: Result) -> Plot:
    arms = {name: result.arms[name] for name in PLOTTED}
    questions = arms["controller"].questions
    errors = _ticks(max(1, *(arm.found for arm in arms.values())))

    def x(asked: int) -> int:
        return round(LEFT + (RIGHT - LEFT) * asked / questions)

    def y(found: int) -> int:
        return round(BOTTOM - (BOTTOM - TOP) * found / errors[-1])

    steps = [*range(0, questions, -(-questions // MOST_POINTS)), questions]
    curves, free_from = [], TOP
    for name, arm in sorted(arms.items(), key=lambda each: -each[1].found):
        points = " ".join(f"{x(asked)},{y(bisect_right(arm.finds, asked))}" for asked in steps)
        label_y = max(y(arm.found), free_from)
        curves.append(Curve(name, points, arm.found, label_y))
        free_from = label_y + LINE_HEIGHT
    across = [(tick, x(tick)) for tick in _ticks(questions) if tick <= questions]
    return Plot(curves, across, [(tick, y(tick)) for tick in errors])


def _ticks(highest: int) -> range:
    """Round numbers from zero to `highest` or just past it."""
    steps = (digit * 10**power for power in count() for digit in (1, 2, 5))
    step = next(step for step in steps if step * MOST_TICKS >= highest)
    return range(0, highest + step, step)
