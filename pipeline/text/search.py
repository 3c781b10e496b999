"""Find the sentences that bear on a field, without sight of any machine's answer."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache

import Stemmer

from pipeline.contracts import Span
from pipeline.rubric import Field
from pipeline.text.sentences import sentences


def search(text: str, field: Field, limit: int = 5, examples: Sequence[str] = ()) -> list[Span]:
    """The `limit` best sentences, best first."""
    spans, counts = _index(text)
    asked = [field.claim or field.question, field.title, *field.search_terms, *examples]
    scores: dict[int, float] = defaultdict(float)
    for term in sorted(set(_terms(" ".join(asked)))):
        holders = [place for place, count in enumerate(counts) if term in count]
        for place in holders:
            scores[place] += math.log(1 + len(spans) / len(holders))
    return [spans[place] for place in sorted(range(len(spans)), key=lambda p: -scores[p])[:limit]]


@lru_cache(maxsize=8)
def _index(text: str) -> tuple[list[Span], list[Counter[str]]]:
    spans = sentences(text)
    return spans, [Counter(_terms(text[start:end])) for start, end in spans]


def _terms(text: str) -> list[str]:
    return list(Stemmer.Stemmer("english").stemWords(re.findall(r"\w+", text.casefold())))
