"""What someone typed into a search box, and where it stands in a text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from metis_review.search.keys import plain
from pipeline.text.terms import WORD, stems

PART = re.compile(r'["“”]([^"“”]*)["“”]?|([^\s"“”]+)')
BEFORE, LENGTH = 70, 240  # of a snippet, in characters
MOST_NEAR_MISSES = 2000

Snippet = list[tuple[str, bool]]  # each piece, and whether it is a hit


@dataclass(frozen=True)
class Wanted:
    """Every word must be there, in any form. Quoted words, or “4.2(a)”, must be there as typed."""

    typed: str

    def has_phrases_in(self, text: str) -> bool:
        return all(phrase.search(plain(text)) for phrase in self._phrases)

    def is_in(self, text: str) -> bool:
        """For a text that has no entry in the index. Nothing typed is in no text."""
        has_words = self._parts[1].issubset(stems(plain(text)))
        return any(self._parts) and has_words and self.has_phrases_in(text)

    def snippet(self, text: str) -> Snippet:
        """Around the first hit, or else the text's beginning."""
        text = plain(text)
        first = next(self._hits(text), None)
        start = max(0, first.start() - BEFORE) if first else 0
        shown = text[start : start + LENGTH].split()
        if start + LENGTH < len(text):
            shown = [*(shown[:-1] or shown), "…"]
        if start:
            shown = ["…", *(shown[1:] if shown[2:] else shown)]
        line, pieces, done = " ".join(shown), [], 0
        for hit in self._hits(line):
            pieces += [(line[done : hit.start()], False), (hit[0], True)]
            done = hit.end()
        return [*pieces, (line[done:], False)]

    @cached_property
    def _parts(self) -> tuple[list[list[str]], set[str]]:
        """The phrases, and the stems of the loose words."""
        phrases, loose = [], []
        for quoted, bare in PART.findall(plain(self.typed)):
            words = WORD.findall(quoted or bare)
            if words and (quoted or words[1:]):
                phrases.append(words)
            else:
                loose += words
        if loose and not stems(self.typed):  # only words such as "shall", which are not indexed
            phrases += [[word] for word in loose]
        return phrases, set(stems(" ".join(loose)))

    @cached_property
    def _phrases(self) -> list[re.Pattern[str]]:
        return [_at_a_word(r"[\W_]+".join(words) + r"(?![^\W_])") for words in self._parts[0]]

    @cached_property
    def _candidates(self) -> re.Pattern[str]:
        # A stem's last letter may be the stemmer's own: "copi" stands for "copy".
        beginnings = "|".join(stem[:-1] if stem[3:] else stem for stem in sorted(self._parts[1]))
        loose = [rf"(?P<loose>(?:{beginnings})[^\W_]*)"] if beginnings else []
        return _at_a_word("|".join([*(p.pattern for p in self._phrases), *loose]) or "(?!)")

    def _hits(self, text: str) -> Iterator[re.Match[str]]:
        for found in islice(self._candidates.finditer(text), MOST_NEAR_MISSES):
            if not found.lastgroup or self._parts[1].intersection(stems(found[0])):
                yield found


def _at_a_word(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![^\W_])(?:{pattern})", re.IGNORECASE)
