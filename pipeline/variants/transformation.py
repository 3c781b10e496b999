"""What a transformation is given, and what it gives back."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from random import Random
from typing import NamedTuple

from pipeline.contracts import Document, Span
from pipeline.providers.model import Model
from pipeline.rubric import Field, Rubric
from pipeline.text.clauses import Clause, clauses
from pipeline.text.paragraphs import MARKER, blocks
from pipeline.text.search import search
from pipeline.variants.contracts import Effect, Validity

SEARCHED = 3
NUMBER = re.compile(rf"(?:(?:{MARKER})\s+)+")

_clauses = lru_cache(maxsize=8)(clauses)
_blocks = lru_cache(maxsize=8)(blocks)


class Edit(NamedTuple):
    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Change:
    """Edits that do not overlap. With a doubt it goes to a person; with a fault it is rejected."""

    edits: Sequence[Edit]
    doubt: str = ""
    fault: str = ""
    details: Mapping[str, object] = field(default_factory=dict)  # a new title, date, jurisdiction

    @property
    def validity(self) -> Validity:
        if self.fault:
            return Validity.INVALID
        return Validity.DOUBTFUL if self.doubt else Validity.VALID


@dataclass(frozen=True)
class Source:
    """One case, with what is known about it. `allowed` is empty when its answer is not."""

    document: Document
    rubric: Rubric
    field: Field
    decisive: Sequence[Span] = ()
    allowed: Sequence[str] = ()
    model: Model | None = None

    @property
    def text(self) -> str:
        return self.document.text

    @property
    def clauses(self) -> list[Clause]:
        return _clauses(self.text)

    @cached_property
    def deciding(self) -> list[Clause]:
        """The whole sentences that the decisive spans touch."""
        return [
            clause
            for clause in self.clauses
            if not clause.is_heading and any(overlap(clause.span, span) for span in self.decisive)
        ]

    @cached_property
    def focus(self) -> list[Span]:
        """The deciding sentences or, if none is known, the likeliest."""
        known = [clause.span for clause in self.deciding]
        return known or sorted(search(self.text, self.field, SEARCHED))

    @property
    def wording(self) -> str:
        """All that the field says, which an edit must not make untrue of the record."""
        labels = (f"{label} {meaning}" for label, meaning in self.field.labels.items())
        return " ".join([self.field.claim, self.field.question, *labels])

    @property
    def abstains(self) -> bool:
        return self.field.abstention in self.allowed

    def at(self, span: Span) -> str:
        return self.text[span.start : span.end]

    def unnumbered(self, span: Span) -> Span:
        """A clause keeps its number, so that the numbering and cross-references hold."""
        number = NUMBER.match(self.text, *span)
        return Span(number.end(), span.end) if number else span

    def paragraph_at(self, position: int) -> str:
        return self.at(self._block_at(position))

    def is_quoted(self, position: int) -> bool:
        """A quotation may have opened several sentences earlier."""
        before = self.text[self._block_at(position).start : position]
        return before.count('"') % 2 == 1 or before.count("“") > before.count("”")

    def _block_at(self, position: int) -> Span:
        return next(block for block in _blocks(self.text) if block.end > position)

    def after(self, change: Change) -> "Source":
        edits = sorted(change.edits)
        text = edited(self.text, edits)
        kept = (
            Span(_moved(start, edits), _moved(end, edits))
            for start, end in self.decisive
            if not any(edit.start <= start and end <= edit.end and not edit.text for edit in edits)
        )
        return replace(
            self,
            document=self.document.model_copy(update={"text": text, **change.details}),
            decisive=[span for span in kept if span.start < span.end],
        )


@dataclass(frozen=True)
class Transformation:
    """Raise the version whenever the edits or their checks change: approval is of one version."""

    id: str
    version: int
    name: str
    description: str
    checks: str
    effect: Effect
    tags: tuple[str, ...]
    change: Callable[[Source, Random], Change | None]  # None where it does not apply

    @property
    def step(self) -> str:
        return f"{self.id}@{self.version}"


def overlap(one: Span, other: Span) -> bool:
    return one.start < other.end and other.start < one.end


def edited(text: str, edits: Iterable[Edit]) -> str:
    pieces, reached = [], 0
    for start, end, new in sorted(edits):
        pieces += [text[reached:start], new]
        reached = end
    return "".join([*pieces, text[reached:]])


def cased_like(old: str, new: str) -> str:
    if old.isupper():
        return new.upper()
    return new[:1].upper() + new[1:] if old[:1].isupper() else new


def appended(text: str, paragraph: str) -> Edit:
    end = len(text.rstrip())
    return Edit(end, end, f"\n\n{paragraph}")


def _moved(position: int, edits: Sequence[Edit]) -> int:
    shift = 0
    for start, end, new in edits:
        if start >= position:
            break
        if end > position:
            return start + shift + len(new)
        shift += len(new) - (end - start)
    return position + shift
