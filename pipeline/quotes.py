"""Where a citation really stands in a record."""

import re
from collections.abc import Iterable

from pipeline.contracts import Evidence, Span

STRAIGHT_QUOTES = str.maketrans("‘’‚‛“”„‟", "''''\"\"\"\"")
WHITESPACE_RUN = re.compile(r"\s{2,}")


def locate(text: str, evidence: Evidence) -> Span | None:
    """The given offsets if they are right, else the first place of the quote, else None.

    A quote may differ from the text in whitespace and in the style of its quotation marks only.
    """
    quote = _fold(evidence.quote or "")
    start, end = evidence.start or 0, evidence.end or 0
    if start < end <= len(text) and (not quote or _fold(text[start:end]) == quote):
        return Span(start, end)
    if not quote:
        return None
    if (start := text.find(quote)) >= 0:
        return Span(start, start + len(quote))
    if (start := _fold(text).find(quote)) >= 0:
        return Span(_unfold(text, start), _unfold(text, start + len(quote) - 1) + 1)
    return None


def locate_all(text: str, citations: Iterable[Evidence]) -> list[Span]:
    """The places of those citations that are in the text."""
    return [span for citation in citations if (span := locate(text, citation))]


def placed(text: str, evidence: Evidence) -> Evidence:
    """The citation with its true offsets and wording. A misquote stays as it was given."""
    span = locate(text, evidence)
    return cite(text, span) if span else evidence


def cite(text: str, span: Span) -> Evidence:
    return Evidence(start=span.start, end=span.end, quote=text[span.start : span.end])


def _fold(text: str) -> str:
    return " ".join(text.translate(STRAIGHT_QUOTES).split())


def _unfold(text: str, position: int) -> int:
    """The offset in `text` of the character at `position` in its folded form."""
    indent = len(text) - len(text.lstrip())
    position += indent
    for run in WHITESPACE_RUN.finditer(text, indent):
        if run.start() >= position:
            break
        position += len(run[0]) - 1
    return position
