"""How much of a question's wording a passage repeats."""

from pipeline.text.terms import stems

# They say which way a sentence goes, not what it is about.
POLARITY = frozenset({"no", "not", "never", "nor"})


def overlap(wording: str, passage: str) -> float:
    """The share of the wording's content words that the passage holds, in any inflection."""
    wanted = set(stems(wording)) - POLARITY
    return len(wanted.intersection(stems(passage))) / len(wanted) if wanted else 0
