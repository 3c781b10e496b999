"""How long things take, when some have not ended yet."""

from collections.abc import Iterable
from datetime import timedelta
from fractions import Fraction
from typing import NamedTuple


class Wait(NamedTuple):
    took: timedelta  # or has taken so far
    ended: bool


def median_wait(waits: Iterable[Wait]) -> timedelta | None:
    """Kaplan-Meier, as dropping the open ones would flatter it. None until half have ended."""
    in_order = sorted(waits, key=lambda wait: (wait.took, not wait.ended))
    still_open = Fraction(1)
    for place, wait in enumerate(in_order):
        still_open *= 1 - Fraction(wait.ended, len(in_order) - place)
        if still_open <= Fraction(1, 2):
            return wait.took
    return None
