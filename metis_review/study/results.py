"""What a replay reports. It is stored and printed as JSON."""

from decimal import Decimal
from typing import Any

from pipeline.contracts import Value

FEW_MATTERS = 20
ARM_NAMES = {
    "controller": "The queue",
    "disagreement": "Disagreement",
    "random": "Random",
    "judge-only": "Judges alone",
    "without-floors": "The queue without history's floors",
    "without-audits": "The queue without random spot checks",
    "without-expansion": "The queue without learning across matters",
}
# What each leaves out of the queue. Not with the arms themselves, which load numpy and scipy.
ABLATIONS: dict[str, dict[str, Any]] = {
    "without-floors": {"history_share": 0},
    "without-audits": {"audit_share": 0},
    "without-expansion": {"expand": False},
}
NOT_MEASURED = {
    "Real reviewer minutes": "Nobody reviews in a replay, so minutes are an estimate.",
    "Reviewers' own mistakes": "The labels stand in for a reviewer who is never wrong.",
    "Time to a scoped resolution": "A replay has no clock and runs no escalation.",
    "Release delay": "A replay releases nothing.",
    "Transfer from synthetic to real records": "Variants have no labels here.",
    "Recurrence after a repair": "A replay covers one version.",
}


class Rate(Value):
    """The bounds hold the middle 95% of resamplings of whole matters. One matter gives none."""

    count: int
    of: int
    low: float | None = None
    high: float | None = None

    @property
    def in_words(self) -> str:
        interval = "" if self.low is None else f" ({self.low:.1%} to {self.high:.1%})"
        return f"{self.count / self.of:.1%}{interval}" if self.of else "no rate"


class Arm(Value):
    found: int  # errors that a reviewer confirmed
    serious_found: int
    escaped: Rate  # the primary endpoint: serious errors that got through, of all cases
    escaped_beyond_disagreement: Rate  # paired; below zero is better
    escaped_by_field: dict[str, int]
    withheld: int  # answers that a judge's rejection stopped with no review, right or wrong
    questions: int
    records_opened: int
    estimated_minutes: float
    estimated_minutes_per_error: float | None
    compute_seconds: float
    finds: list[int]  # the questions, counted from 1, that found an error
    reviewed: list[tuple[str, str]] = []  # records and fields, in order


class Slice(Value):
    name: str
    cases: int
    errors: int
    serious_errors: int


class Result(Value):
    cases: int
    matters: int
    errors: int
    serious_errors: int
    unscored: int
    history_cases: int
    budget: float
    seed: int
    minutes_per_question: float
    arms: dict[str, Arm]
    fields: dict[str, Slice]
    coverage: Rate  # cases answered without abstaining, of all that have a label
    errors_among_answered: Rate
    false_acceptance: dict[str, Rate]  # by judge: errors that it accepted, of all errors
    candidate_tokens: int | None  # none if the outputs record none
    candidate_dollars: Decimal | None
    warnings: list[str]
    not_measured: dict[str, str] = NOT_MEASURED
