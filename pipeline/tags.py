"""How a failure is named and how much it matters."""

from collections.abc import Iterable
from enum import StrEnum


class Severity(StrEnum):
    LOW = "low"
    MEDIUM = "medium"
    HIGH = "high"
    CRITICAL = "critical"

    @property
    def rank(self) -> int:
        return list(Severity).index(self)


DEFAULT_SEVERITY = {
    "missingness": Severity.HIGH,
    "negation": Severity.HIGH,
    "unsupported": Severity.MEDIUM,
    "misquote": Severity.HIGH,
    "attribution": Severity.HIGH,
    "chronology": Severity.MEDIUM,
    "jurisdiction": Severity.HIGH,
    "retrieval": Severity.MEDIUM,
    "abstention": Severity.MEDIUM,
    "instability": Severity.MEDIUM,
    "overreach": Severity.CRITICAL,
    "rubric": Severity.MEDIUM,
    "unclassified": Severity.MEDIUM,
}


def worst(severities: Iterable[str]) -> Severity:
    return max(map(Severity, severities), key=lambda each: each.rank, default=Severity.LOW)
