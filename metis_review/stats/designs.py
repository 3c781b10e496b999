"""How cases came to be labelled. Only a design, never a queue, leads to an estimate."""

import math
import random
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple


class NoDesignError(ValueError):
    """These cases cannot support the estimate that was asked for."""


class Kind(StrEnum):
    MATTERS = "matters"  # whole matters, which stand for others like them
    CASES = "cases"  # cases drawn at random, which stand for the frame they came from


class Unit(NamedTuple):
    case: Hashable
    matter: Hashable  # of a variant, its root
    record: Hashable


@dataclass(frozen=True)
class Design:
    """Made by `whole_matters`, `partly_labelled` or `random_cases`."""

    kind: Kind
    frame_size: int
    probabilities: Mapping[Unit, float]  # of inclusion, for each drawn case
    least_probability: float = 1.0
    undrawn: tuple[Unit, ...] = ()  # the rest of a partly labelled batch

    def __post_init__(self) -> None:
        if not all(0 < self.least_probability <= p <= 1 for p in self.probabilities.values()):
            raise NoDesignError("Every drawn case needs a known chance of having been drawn.")
        if len({unit.case for unit in self.probabilities}) != len(self.probabilities):
            raise NoDesignError("A case was drawn twice.")
        represented = math.fsum(1 / p for p in self.probabilities.values())
        if not math.isclose(represented, self.frame_size):
            raise NoDesignError(
                f"The drawn cases stand for {represented:,.0f} of the frame's "
                f"{self.frame_size:,}. A drawn case is never dropped or added."
            )

    @property
    def drawn(self) -> list[Hashable]:
        return [unit.case for unit in self.probabilities]


def whole_matters(units: Iterable[Unit]) -> Design:
    """Every case of a set of matters that was declared before anyone saw a result."""
    probabilities = dict.fromkeys(units, 1.0)
    return Design(Kind.MATTERS, len(probabilities), probabilities)


def partly_labelled(
    units: Iterable[Unit], differing: Collection[Hashable], share: float, seed: int
) -> Design:
    """Every case on which two versions differ, and a random share of the rest of each matter.

    The same units, in the same order, and the same seed give the same design.
    """
    if not 0 < share <= 1:
        raise ValueError(f"the share to label must be above 0 and at most 1, not {share}")
    chance = random.Random(seed)
    frame = list(units)
    probabilities = {unit: 1.0 for unit in frame if unit.case in differing}
    alike: dict[Hashable, list[Unit]] = defaultdict(list)
    for unit in frame:
        if unit not in probabilities:
            alike[unit.matter].append(unit)
    # Drawing within each matter keeps its weighted loss within [0, 1], which the bound needs.
    for rest in alike.values():
        count = next(n for n in range(1, len(rest) + 1) if n / len(rest) >= share)
        probabilities |= dict.fromkeys(chance.sample(rest, count), count / len(rest))
    # In the frame's order, so that no position tells whether the versions differ.
    drawn = {unit: probabilities[unit] for unit in frame if unit in probabilities}
    undrawn = tuple(unit for unit in frame if unit not in drawn)
    return Design(Kind.MATTERS, len(frame), drawn, share, undrawn)


def random_cases(probabilities: Mapping[Unit, float], frame_size: int) -> Design:
    """A simple or stratified draw, as `stats.drawing.draw` makes."""
    least = min(probabilities.values(), default=1.0)
    return Design(Kind.CASES, frame_size, dict(probabilities), least)
