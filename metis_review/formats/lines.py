"""One line of each importable file, whatever format it came in."""

import datetime
import json
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Annotated, Any, NamedTuple, Self, TypeAlias, TypeVar

import pydantic

from metis_review.formats import limits
from metis_review.formats.problems import describe, quoted
from metis_review.formats.storable import fault_in
from pipeline.contracts import Answer, Evidence, Outcome, Status, Step, Verdict
from pipeline.values import parse_date


def _as_date(given: Any) -> Any:
    if not isinstance(given, str | int | float):
        return given
    if re.fullmatch(r"\d{5}(\.\d+)?", str(given)):
        raise ValueError(f"{given} is a spreadsheet's day number; format the column as dates")
    try:
        return datetime.date.fromisoformat(str(given))
    except ValueError:
        return parse_date(str(given))


def _as_word(given: Any) -> Any:
    return re.sub(r"[\s-]+", "_", given.strip().lower()) if isinstance(given, str) else given


def _as_whole(given: Any) -> Any:
    """A data frame writes the id 5 as 5.0 once its column has a gap."""
    is_whole = isinstance(given, float) and given.is_integer() and abs(given) < 2**53
    return int(given) if is_whole else given


def _as_label(given: Any) -> Any:
    return json.dumps(given) if isinstance(given, bool) else _as_whole(given)


def _as_list(given: Any) -> Any:
    return [given] if isinstance(given, str | dict) else given


def _as_citation(given: Any) -> Any:
    return {"quote": given} if isinstance(given, str) else given


def _as_step(given: Any) -> Any:
    if isinstance(given, dict):
        return {key: value for key, value in given.items() if value is not None}
    return {"summary": given} if isinstance(given, str) else given


def _within_range(evidence: Evidence) -> Evidence:
    if max(evidence.start or 0, evidence.end or 0) > limits.INTEGER:
        raise ValueError(f"an offset cannot be larger than {limits.INTEGER:,}")
    return evidence


def _not_blank(text: str) -> str:
    if not text or text.isspace():
        raise ValueError("it is empty; fill it in, or remove the line")
    return text


WHOLE = pydantic.BeforeValidator(_as_whole)
Key = Annotated[
    str, pydantic.StringConstraints(strip_whitespace=True, min_length=1, max_length=300), WHOLE
]
Count = Annotated[int, pydantic.Field(ge=0, le=limits.INTEGER)]
Day = Annotated[datetime.date, pydantic.BeforeValidator(_as_date)]
Repeat = Annotated[int, pydantic.Field(ge=1, le=limits.INTEGER)]
Trimmed = Annotated[str, pydantic.AfterValidator(str.strip)]
Label = Annotated[Trimmed, pydantic.BeforeValidator(_as_label)]
Citation = Annotated[
    Evidence, pydantic.BeforeValidator(_as_citation), pydantic.AfterValidator(_within_range)
]
ANY_SPELLING = pydantic.BeforeValidator(_as_word)
ONE_OR_MORE = pydantic.BeforeValidator(_as_list)
Citations = Annotated[tuple[Citation, ...], ONE_OR_MORE]


class Line(pydantic.BaseModel):
    model_config = pydantic.ConfigDict(
        frozen=True, extra="allow", coerce_numbers_to_str=True, allow_inf_nan=False
    )

    @pydantic.model_validator(mode="before")
    @classmethod
    def _is_storable(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        present = {}
        for key, value in given.items():
            if fault := fault_in(key) or fault_in(value, depth=1):
                raise ValueError(f"{quoted(key)} {fault}")
            if value is not None and (value != "" or key == "text"):
                present[key] = value
        return cls._completed(present)

    @classmethod
    def _completed(cls, given: dict[str, Any]) -> dict[str, Any]:
        return given

    @property
    def metadata(self) -> dict[str, Any]:
        """The keys that we do not know, and those inside a `metadata` object."""
        unknown = self.model_extra or {}
        if isinstance(nested := unknown.get("metadata"), dict):
            return nested | {key: value for key, value in unknown.items() if key != "metadata"}
        return unknown


class ScannedBox(NamedTuple):
    """Where OCR saw a span of the text, in fractions of the page's width and height."""

    start: int
    end: int
    left: float
    top: float
    right: float
    bottom: float


@dataclass(frozen=True)
class Original:
    """The file that a record's text was read from."""

    name: str
    media_type: str
    content: bytes = field(repr=False)
    page_starts: tuple[int, ...] = ()  # a PDF's: the offset in the text at which each page begins
    scanned_pages: tuple[int, ...] = ()  # read by OCR; the first page is 1
    scanned_boxes: tuple[ScannedBox, ...] = field(default=(), repr=False)


class RecordLine(Line):
    id: Key
    text: Annotated[str, pydantic.Strict(), pydantic.AfterValidator(_not_blank)]
    matter: Key | None = None
    title: Trimmed = ""
    doc_type: Trimmed = ""
    jurisdiction: Trimmed = ""
    date: Day | None = None
    source: Trimmed = ""

    @property
    def original(self) -> Original | None:
        """Not a field, so that no key of an imported line can set it."""
        return None


class DocumentLine(RecordLine):
    file: pydantic.InstanceOf[Original] = pydantic.Field(exclude=True)

    @property
    def original(self) -> Original:
        return self.file


class CaseLine(Line):
    record: Key
    field: Key


class OutputLine(CaseLine, Answer):
    outcome: Annotated[Outcome, ANY_SPELLING] = Outcome.ANSWERED
    label: Label = ""
    rationale: Trimmed = ""
    evidence: Citations = ()
    retrieved: Citations = ()
    trajectory: Annotated[
        tuple[Annotated[Step, pydantic.BeforeValidator(_as_step)], ...], ONE_OR_MORE
    ] = ()
    status: Annotated[Status, ANY_SPELLING] | None = None
    calls: Count | None = None
    tokens: Count = 0
    cost: Annotated[Decimal, pydantic.Field(ge=0, le=limits.DOLLARS)] = Decimal(0)
    repeat: Repeat = 1
    candidate: Trimmed = ""  # as an export of every candidate names it

    @classmethod
    def _completed(cls, given: dict[str, Any]) -> dict[str, Any]:
        """An agent that gave no label has failed, and the failure must be counted."""
        answered = _as_word(given.get("outcome", Outcome.ANSWERED)) == Outcome.ANSWERED
        if answered and not str(given.get("label", "")).strip():
            return given | {"outcome": Outcome.MALFORMED}
        return given


class RatingLine(CaseLine):
    verdict: Annotated[Verdict, ANY_SPELLING]
    criterion: Trimmed = ""
    reason: Trimmed = ""
    evidence: Citations = ()
    probability: Annotated[float, pydantic.Field(ge=0, le=1)] | None = None
    repeat: Repeat | None = None  # by default, the attempt that stands


class Package(pydantic.BaseModel):
    """What exported gold holds beside its label, and keeps when it is imported again."""

    model_config = pydantic.ConfigDict(frozen=True, coerce_numbers_to_str=True)

    source: str = ""
    found_nothing: bool = False
    jurisdiction: str = ""
    applies_from: Day | None = None
    applies_until: Day | None = None
    expires_on: Day | None = None
    simulated: bool = False


# These describe exported gold's place in the project that it came from.
LEFT_BEHIND = {
    *("version", "rubric_version", "reason", "decision", "imported"),
    *("kind", "abstention_acceptable"),
}


class LabelLine(CaseLine):
    label: Label = ""
    allowed: Annotated[tuple[Label, ...], ONE_OR_MORE] = ()
    evidence: Citations = ()
    rationale: Trimmed = ""
    gold_package: Package = Package()

    @classmethod
    def _completed(cls, given: dict[str, Any]) -> dict[str, Any]:
        """Only in our own export do `source` and the like mean what we mean by them."""
        if not given.keys() >= {"abstention_acceptable", "rubric_version"}:
            return given
        ours = LEFT_BEHIND | Package.model_fields.keys()
        return {key: given[key] for key in given if key not in ours} | {"gold_package": given}

    @pydantic.model_validator(mode="after")
    def _has_a_label(self) -> Self:
        if not self.label and not any(self.allowed):
            raise ValueError("it has neither “label” nor “allowed”; add one, or remove the line")
        return self


class Rejection(NamedTuple):
    where: str
    reason: str


L = TypeVar("L", bound=Line)

# Each item is a line with the place that it came from, or the reason why it is none.
Lines: TypeAlias = Iterable[tuple[str, L] | Rejection]
# The same, before validation.
Entries: TypeAlias = Iterator[tuple[str, Any] | Rejection]
# OCR is slow, so it tells of each page before it reads it: its number, and the file's last.
OnScan: TypeAlias = Callable[[int, int], None] | None


def validated(where: str, given: Any, line_type: type[L]) -> tuple[str, L] | Rejection:
    try:
        return where, line_type.model_validate(given)
    except pydantic.ValidationError as error:
        return Rejection(where, describe(error))
