"""The passages that a blind question points to."""

from collections.abc import Sequence

from pipeline.contracts import Span
from pipeline.rubric import Field
from pipeline.text.search import search

PASSAGES = 5


def passages_in_dispute(
    text: str, field: Field, cited: Sequence[Sequence[Span]], examples: Sequence[str] = ()
) -> list[Span]:
    """Five whole sentences in document order: those cited, cut or topped up by the search."""

    def votes(sentence: Span) -> int:
        return sum(any(a < sentence.end and sentence.start < b for a, b in s) for s in cited)

    ranked = search(text, field, len(text), examples)
    return sorted(sorted(ranked, key=votes, reverse=True)[:PASSAGES])
