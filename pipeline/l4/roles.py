"""What each of the three roles is given and returns. A backend plays all three."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Generic, Protocol, TypeVar

import pydantic

from pipeline.contracts import Document, Evidence, Outcome
from pipeline.rubric import Field, Rubric, Rule


class Statement(pydantic.BaseModel):
    """What a role says about one field."""

    model_config = pydantic.ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)

    evidence: tuple[Evidence, ...] = ()


class Finding(Statement):
    """Triage's quotes. Having none means "none stated"."""

    ambiguous: bool = False


class Proposal(Statement):
    """Classify's answer. No label means that it cannot answer."""

    label: str | None
    rationale: str = ""
    retrieved: tuple[Evidence, ...] = ()


class Critique(Statement):
    """The critic's reply. Only a challenge that names a rule and the evidence gap counts."""

    challenge: bool = False
    rule: str = ""
    gap: str = ""


@dataclass(frozen=True)
class Review:
    """What the critic is shown."""

    field: Field
    label: str
    finding: Finding
    rules: Sequence[Rule]  # those that it may cite
    bounced: bool


@dataclass(frozen=True)
class Bounce:
    """What classify is told the second time: the challenge, and nothing of triage."""

    field: Field
    label: str
    rule: Rule
    gap: str


S = TypeVar("S", bound=Statement)


@dataclass(frozen=True)
class Reply(Generic[S]):
    """One call's statements by field id. `failure` and `error` explain any that are missing."""

    statements: Mapping[str, S] = field(default_factory=dict)
    failure: Outcome = Outcome.MALFORMED
    error: str = "The reply leaves this field out."
    raw: str | None = None
    tokens: int = 0
    cost: Decimal = Decimal(0)


class Backend(Protocol):
    def triage(
        self, rubric: Rubric, document: Document, fields: Sequence[Field]
    ) -> Reply[Finding]: ...

    def classify(
        self, rubric: Rubric, document: Document, fields: Sequence[Field]
    ) -> Reply[Proposal]: ...

    def criticise(
        self, rubric: Rubric, document: Document, reviews: Sequence[Review]
    ) -> Reply[Critique]: ...

    def reclassify(
        self, rubric: Rubric, document: Document, bounces: Sequence[Bounce]
    ) -> Reply[Proposal]: ...
