"""One line of each importable file, whatever format it came in."""

import datetime
from collections.abc import Iterable
from typing import Annotated, Any, NamedTuple, TypeAlias, TypeVar

import pydantic

from pipeline.contracts import Answer, Evidence, Verdict

Key = Annotated[
    str, pydantic.StringConstraints(strip_whitespace=True, min_length=1, max_length=300)
]


class Line(pydantic.BaseModel):
    model_config = pydantic.ConfigDict(frozen=True, extra="allow", coerce_numbers_to_str=True)

    @property
    def metadata(self) -> dict[str, Any]:
        """The keys that we do not know."""
        return self.model_extra or {}


class RecordLine(Line):
    id: Key
    text: Annotated[str, pydantic.Field(min_length=1)]
    matter: Key | None = None
    title: str = ""
    doc_type: str = ""
    jurisdiction: str = ""
    date: datetime.date | None = None
    source: str = ""


class CaseLine(Line):
    record: Key
    field: Key


class OutputLine(CaseLine, Answer):
    repeat: pydantic.PositiveInt = 1


class RatingLine(CaseLine):
    verdict: Verdict
    criterion: str = ""
    reason: str = ""
    evidence: tuple[Evidence, ...] = ()
    probability: Annotated[float, pydantic.Field(ge=0, le=1)] | None = None


class LabelLine(CaseLine):
    label: str = ""
    allowed: tuple[str, ...] = ()
    evidence: tuple[Evidence, ...] = ()
    rationale: str = ""


class Rejection(NamedTuple):
    where: str
    reason: str


L = TypeVar("L", bound=Line)

# Each item is a line with the place that it came from, or the reason why it is none.
Lines: TypeAlias = Iterable[tuple[str, L] | Rejection]
