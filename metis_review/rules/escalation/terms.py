"""Scopes, holds and end states, each with its plain words."""

from enum import IntEnum, StrEnum


class Scope(IntEnum):
    E0 = 0
    E1 = 1
    E2 = 2
    E3 = 3

    @property
    def words(self) -> str:
        return ("The first case", "Edited copies", "Similar real records", "The release suite")[
            self
        ]


class Hold(StrEnum):
    """Where several apply, the first is the one that is named."""

    CRITICAL = "critical open"
    CONTEXT = "context missing"
    BUDGET = "budget spent"
    OUTPUTS = "outputs awaited"
    BOUNDARY = "boundary unresolved"
    NO_REVIEWER = "no qualified reviewer"
    OVERDUE = "review overdue"
    TOO_FEW = "too few records"


class End(StrEnum):
    """None of them is a pass. Only the release gates give one."""

    INVALID_TEST = "invalid test"
    CONFIRMED = "confirmed defect"
    ACCEPTED = "accepted scoped behaviour"
    REJECTED_REPAIR = "rejected repair"
    UNRESOLVED = "unresolved"


DEFECTIVE = (End.CONFIRMED, End.REJECTED_REPAIR)


class Stage(StrEnum):
    """Where one that has not ended stands."""

    QUEUED = "queued"
    GATHERING = "gathering evidence"
    REVIEW = "awaiting review"
    SIGNATURE = "awaiting signature"
    HELD = "held"


class Part(StrEnum):
    """What a case is in an escalation for."""

    LEAD = "lead"
    ROOT = "root"
    VARIANT = "variant"
    CONTROL = "control"
    AFFECTED = "affected"
    COMPARISON = "comparison"


BATCH = (Part.ROOT, Part.VARIANT, Part.CONTROL)
SLICE = (Part.AFFECTED, Part.COMPARISON)


class Finding(StrEnum):
    UNANSWERED = "not answered yet"
    UNDECIDED = "undecided"
    DEFECT = "confirmed defect"
    SOUND = "right"
    OTHER = "wrong in another way"
    PROVISIONAL = "as expected, provisionally"
    UNRESOLVED = "unresolved"
    INVALID = "defective test"
