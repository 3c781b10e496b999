"""The units by which a question is matched with a sentence."""

import re
from functools import lru_cache

import Stemmer

WORD = re.compile(r"[^\W_]{1,40}")
FRAGMENT_LENGTH = 4
# Negations are left in: in legal text they carry the meaning.
FUNCTION_WORDS = frozenset(
    WORD.findall(
        """
        a all an and any are as at be been by did do does for from had has have how if in is it its
        may of on or s shall some such than that the these this those to was were what when whether
        which who will with
        """
    )
)


def stems(text: str) -> list[str]:
    return [stem(word) for word in WORD.findall(text.casefold()) if word not in FUNCTION_WORDS]


def fragments(text: str) -> list[str]:
    """Runs of letters, which join what a stemmer leaves apart: "disclose" and "nondisclosure"."""
    return [fragment for stem in stems(text) for fragment in _fragments_of(stem)]


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    # A stemmer may not be shared between threads, and a new one is cheap.
    return str(Stemmer.Stemmer("english", 0).stemWord(word))


@lru_cache(maxsize=50_000)
def _fragments_of(stem: str) -> tuple[str, ...]:
    padded = f" {stem} "
    starts = range(max(1, len(padded) - FRAGMENT_LENGTH + 1))
    return tuple(padded[start : start + FRAGMENT_LENGTH] for start in starts)
