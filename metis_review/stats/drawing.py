"""Seeded random draws from a frame that is known only by the sizes of its strata."""

import heapq
import random
from collections.abc import Mapping
from typing import NamedTuple


class Pick(NamedTuple):
    stratum: str
    position: int  # within the stratum, from 0
    probability: float


def allocate(strata: Mapping[str, int], size: int, *, evenly: bool = False) -> dict[str, int]:
    """Share `size` among strata, by their sizes or evenly. None gets nothing or too many."""
    if not len(strata) <= size <= sum(strata.values()):
        raise ValueError(
            f"cannot draw {size:,} from {sum(strata.values()):,} cases in {len(strata):,} strata"
        )
    counts = dict.fromkeys(strata, 1)

    def claim(name: str) -> tuple[float, str]:
        return (counts[name] + 0.5) / (1 if evenly else strata[name]), name

    waiting = sorted(claim(name) for name in strata if strata[name] > 1)
    for _ in range(size - len(strata)):
        _, name = heapq.heappop(waiting)
        counts[name] += 1
        if counts[name] < strata[name]:
            heapq.heappush(waiting, claim(name))
    return counts


def draw(strata: Mapping[str, int], size: int, seed: int, *, evenly: bool = False) -> list[Pick]:
    """Without replacement, in random order. One stratum makes it a simple random sample."""
    chance = random.Random(seed)
    picks = [
        Pick(name, position, count / strata[name])
        for name, count in sorted(allocate(strata, size, evenly=evenly).items())
        for position in chance.sample(range(strata[name]), count)
    ]
    chance.shuffle(picks)
    return picks
