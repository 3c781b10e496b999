"""Okapi BM25 over the sentences of one record."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

SATURATION = 0.6  # below the usual 1.2: within one sentence, a repeated word adds little
LENGTH_PENALTY = 0.5


class BM25:
    def __init__(self, sentences: Iterable[list[str]]) -> None:
        self._places: dict[str, list[int]] = defaultdict(list)
        self._weights: dict[str, list[tuple[int, float]]] = {}
        lengths = []
        for place, terms in enumerate(sentences):
            lengths.append(len(terms))
            for term in terms:
                self._places[term].append(place)
        mean = sum(lengths) / len(lengths) if any(lengths) else 1
        self._damping = [
            SATURATION * (1 - LENGTH_PENALTY + LENGTH_PENALTY * length / mean) for length in lengths
        ]

    def scores(self, query: Mapping[str, float]) -> list[float]:
        """Each sentence's match with the weighted terms, as a share of the best match."""
        scores = [0.0] * len(self._damping)
        for term, emphasis in query.items():
            if term in self._places:
                for place, weight in self._weights.get(term) or self._weigh(term):
                    scores[place] += emphasis * weight
        best = max(scores, default=0) or 1
        return [score / best for score in scores]

    def _weigh(self, term: str) -> list[tuple[int, float]]:
        """Weighed on first use, as most of a record's terms are never asked for."""
        counts = Counter(self._places[term])
        rarity = math.log((len(self._damping) + 1) / (len(counts) + 0.5))
        self._weights[term] = [
            (place, rarity * count / (count + self._damping[place]))
            for place, count in counts.items()
        ]
        return self._weights[term]
