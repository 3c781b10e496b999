"""Where a citation really stands in a record."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from functools import lru_cache

from pipeline.contracts import Evidence, Span

STRAIGHT_QUOTES = dict.fromkeys("‘’‚‛", "'") | dict.fromkeys("“”„‟", '"')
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
    folded = _folded(text)
    if (start := folded.text.find(quote)) >= 0:
        return Span(folded.offset(start), folded.offset(start + len(quote) - 1) + 1)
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
    # On long text, this is many times faster than str.translate.
    for curly, straight in STRAIGHT_QUOTES.items():
        text = text.replace(curly, straight)
    return " ".join(text.split())


class _Folded:
    """A record's folded text, and the way from a position in it back to the record."""

    def __init__(self, original: str) -> None:
        self.text = _fold(original)
        dropped = len(original) - len(original.lstrip())
        self._starts, self._dropped = [0], [dropped]
        for run in WHITESPACE_RUN.finditer(original, dropped):
            dropped += len(run[0]) - 1
            self._starts.append(run.end() - dropped)
            self._dropped.append(dropped)

    def offset(self, position: int) -> int:
        return position + self._dropped[bisect_right(self._starts, position) - 1]


_folded = lru_cache(maxsize=8)(_Folded)  # a record's citations come together
