"""How much of a question's wording a passage repeats."""

from pipeline.text.terms import stems

# They say which way a sentence goes, not what it is about.
POLARITY = frozenset({"no", "not", "never", "nor"})


def overlap(wording: str, passage: str, synonyms: str = "") -> float:
    """The share of the wording's content words that the passage holds, in any inflection.

    Each of the synonyms that it holds makes up for one missing word.
    """
    wanted = set(stems(wording)) - POLARITY
    held = wanted.union(stems(synonyms)).intersection(stems(passage)) - POLARITY
    return min(len(held) / len(wanted), 1) if wanted else 0
