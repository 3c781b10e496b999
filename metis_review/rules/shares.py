"""The parts of a review budget that the likeliest errors cannot crowd out."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Self

from metis_review.rules.policy import Policy


class Share(StrEnum):
    AUDIT = "audit"
    HISTORY = "history"
    UNFAMILIAR = "unfamiliar"

    @property
    def purpose(self) -> str:
        return PURPOSES[self]


PURPOSES = {
    Share.AUDIT: "Random spot checks",
    Share.HISTORY: "Failures that were severe or recurred",
    Share.UNFAMILIAR: "Kinds of answer that nobody has judged",
}


@dataclass
class Budget:
    """What has been spent, in units of one typical question."""

    reserved: Mapping[Share, float]
    total: float = 0
    spent: dict[Share, float] = field(default_factory=lambda: defaultdict(float))

    @classmethod
    def under(cls, policy: Policy) -> Self:
        return cls(
            {
                Share.AUDIT: policy.audit_share,
                Share.HISTORY: policy.history_share,
                Share.UNFAMILIAR: policy.unfamiliar_share,
            }
        )

    def spend(self, shares: Iterable[Share], cost: float = 1) -> None:
        self.total += cost
        for share in shares:
            self.spent[share] += cost

    def owed(self) -> list[Share]:
        """Those that the next question would leave half a question short, audits first."""
        due = self.total + 1
        return [share for share in Share if self.reserved[share] * due - self.spent[share] >= 0.5]
