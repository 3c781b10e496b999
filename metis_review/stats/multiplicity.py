"""Sharing one chance of being wrong among several claims, and among attempts."""

from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum


class Correction(StrEnum):
    # Every claim holds at once, so each may be quoted alone.
    BONFERRONI = "bonferroni"
    # Only the joint claim is made. A release that needs every test to pass is wrong no more
    # often than one of them; but a single slice's pass or fail is then uncorrected.
    ALL_MUST_PASS = "all_must_pass"


def alpha_per_claim(alpha: float, claims: int, correction: Correction) -> float:
    if claims < 1:
        raise ValueError(f"there must be at least one claim, not {claims}")
    return alpha / claims if Correction(correction) is Correction.BONFERRONI else alpha


@dataclass(frozen=True)
class ErrorBudget:
    """The alphas of all attempts sum to at most `total`. Nothing is ever refunded."""

    total: float
    spent: tuple[float, ...] = ()

    @property
    def left(self) -> float:
        return float(self._left)

    def attempts_left(self, alpha: float) -> int:
        if not 0 < alpha < 1:
            raise ValueError(f"alpha must lie between 0 and 1, not {alpha}")
        return int(self._left // Decimal(str(alpha)))

    @property
    def _left(self) -> Decimal:
        # In decimals, so that three attempts at 0.05 fit a budget of 0.15.
        spent = sum(Decimal(str(alpha)) for alpha in self.spent)
        return max(Decimal(str(self.total)) - spent, Decimal(0))
