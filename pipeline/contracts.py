"""The plain values that pass between the pipeline and whatever runs it."""

import datetime
from collections.abc import Sequence
from decimal import Decimal
from enum import StrEnum
from typing import Annotated, Any, Literal, NamedTuple, Protocol, Self

import pydantic

from pipeline.rubric import Field, Rubric
from pipeline.tags import Severity


class Value(pydantic.BaseModel):
    model_config = pydantic.ConfigDict(frozen=True)


class Span(NamedTuple):
    """Unicode code points of a record's text, end excluded."""

    start: int
    end: int


class Evidence(Value):
    """A citation as it was given. It may be wrong: the quotation validator says so."""

    start: pydantic.NonNegativeInt | None = None
    end: pydantic.NonNegativeInt | None = None
    quote: str | None = None

    @pydantic.model_validator(mode="after")
    def _points_somewhere(self) -> Self:
        if (self.start is None) != (self.end is None) or (self.start is None and not self.quote):
            raise ValueError("evidence needs start and end, a quote, or both")
        return self


class Document(Value):
    """A record as an agent sees it."""

    id: str
    text: str
    matter: str = ""
    title: str = ""
    jurisdiction: str = ""
    date: datetime.date | None = None
    # Text read by OCR may differ from the page, so a quote missing there is no misquote.
    scanned: bool = False


class Outcome(StrEnum):
    ANSWERED = "answered"
    ABSTAINED = "abstained"
    MALFORMED = "malformed"
    REFUSED = "refused"
    TRUNCATED = "truncated"
    TIMED_OUT = "timed_out"
    FAILED = "failed"


# The case was never really put to the agent, so a later attempt takes this one's place.
NOT_EXECUTED = (Outcome.FAILED.value, Outcome.TIMED_OUT.value)


class Status(StrEnum):
    """Where the critic left a provisional label. None of these is a pass."""

    ACCEPTED = "accepted"
    FIXED = "fixed"
    CONTESTED = "contested"
    UNCHECKED = "unchecked"


class Step(Value):
    """One event of a trajectory. Other tools' keys are kept."""

    model_config = pydantic.ConfigDict(frozen=True, extra="allow")

    kind: str = "note"  # triage, classify, gate, critic, bounce, model, tool, action, note
    name: str = ""
    summary: str = ""
    input: Any = None
    output: Any = None
    error: str = ""


class Answer(Value):
    """One attempt at one case."""

    field: str
    outcome: Outcome = Outcome.ANSWERED
    label: str = ""
    rationale: str = ""
    evidence: tuple[Evidence, ...] = ()
    retrieved: tuple[Evidence, ...] = ()
    trajectory: tuple[Step, ...] = ()
    status: Status | None = None
    ambiguous: bool = False  # triage's flag
    rule: str = ""  # the rubric rule that a valid challenge cited
    calls: pydantic.NonNegativeInt | None = None  # the record's, repeated on each of its fields
    tokens: int = 0
    seconds: float = 0
    cost: Decimal = Decimal(0)  # US dollars. Like tokens and seconds, this field's share only.


class Check(Value):
    """A deterministic validator's result."""

    validator: str
    result: Literal["pass", "fail", "unchecked"]
    detail: str = ""
    tags: tuple[str, ...] = ()
    severity: Severity = Severity.MEDIUM


class Verdict(StrEnum):
    ACCEPT = "accept"
    REJECT = "reject"
    ABSTAIN = "abstain"
    NONE = "no_verdict"  # the judge's reply could not be read


class Rating(Value):
    """One judge's verdict on one criterion."""

    criterion: str
    verdict: Verdict
    reason: str = ""
    evidence: tuple[Evidence, ...] = ()
    probability: Annotated[float, pydantic.Field(ge=0, le=1)] | None = None  # that it is met
    tags: tuple[str, ...] = ()
    raw: str = ""  # the judge's reply as it came
    cost: Decimal = Decimal(0)


class Agent(Protocol):
    def answer(self, rubric: Rubric, document: Document, fields: Sequence[Field]) -> list[Answer]:
        """One answer for each field, in order. A failure is an outcome, never an exception.

        UnavailableError is no failure of the agent: it holds the run.
        """
