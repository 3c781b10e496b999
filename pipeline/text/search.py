"""Find the sentences that bear on a field, without sight of any machine's answer."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

from pipeline.contracts import Span
from pipeline.rubric import Field
from pipeline.text.bm25 import BM25
from pipeline.text.clauses import Clause, clauses
from pipeline.text.terms import fragments, stems

MOST_EXAMPLES = 50
# Weights, against 1 for the field's claim or question.
TITLE = 0.5
LABELS = 0.5
EXAMPLES = 2.0
HEADING = 0.4
LEAD_IN = 0.2
# A heading, or a sentence shorter than this, seldom settles a question by itself.
FULL_SENTENCE = 200
HEADING_ALONE = 0.4


class Index(NamedTuple):
    clauses: list[Clause]
    stems: BM25
    fragments: BM25
    substance: list[float]


def search(text: str, field: Field, limit: int = 5, examples: Sequence[str] = ()) -> list[Span]:
    """The `limit` best sentences, best first."""
    return [clause.span for clause in ranked(text, field, examples)[:limit]]


def ranked(text: str, field: Field, examples: Sequence[str] = ()) -> list[Clause]:
    """Every sentence, best first. `examples` are passages that decided the field elsewhere."""
    index = _index(text)
    wording = _wording(field)
    known = (*(example.text for example in field.examples), *examples)[:MOST_EXAMPLES]
    matches = [
        by_stem + by_fragment + EXAMPLES * by_example
        for by_stem, by_fragment, by_example in zip(
            index.stems.scores(_query(wording, stems)),
            index.fragments.scores(_query(wording, fragments)),
            index.stems.scores(_query(tuple((passage, 1) for passage in known), stems)),
            strict=True,
        )
    ]

    def merit(place: int) -> tuple[float, float]:
        clause, match = index.clauses[place], matches[place]
        if clause.heading is not None:
            match += HEADING * matches[clause.heading]
        if clause.lead_in is not None:
            match += LEAD_IN * matches[clause.lead_in]
        return match * index.substance[place], index.substance[place]

    return [index.clauses[place] for place in sorted(range(len(matches)), key=merit, reverse=True)]


@lru_cache(maxsize=8)
def _index(text: str) -> Index:
    found = clauses(text)
    sentences = [text[clause.span.start : clause.span.end] for clause in found]
    substance = [
        min(1, len(sentence) / FULL_SENTENCE) ** 0.25 * (HEADING_ALONE if clause.is_heading else 1)
        for clause, sentence in zip(found, sentences, strict=True)
    ]
    return Index(found, BM25(map(stems, sentences)), BM25(map(fragments, sentences)), substance)


def _wording(field: Field) -> tuple[tuple[str, float], ...]:
    # A claim's labels and question are the same for every claim, and so say nothing about it.
    labels = [
        f"{label} {definition}"
        for label, definition in field.labels.items()
        if not field.claim and label != field.abstention
    ]
    return (
        (field.claim or field.question, 1),
        (" ".join(field.search_terms), 1),
        (field.title, TITLE),
        (" ".join(labels), LABELS),
    )


@lru_cache(maxsize=2048)
def _query(
    parts: tuple[tuple[str, float], ...], terms: Callable[[str], list[str]]
) -> dict[str, float]:
    """A term counts once for each part that holds it."""
    query: dict[str, float] = {}
    for part, weight in parts:
        for term in dict.fromkeys(terms(part)):
            query[term] = query.get(term, 0) + weight
    return query
