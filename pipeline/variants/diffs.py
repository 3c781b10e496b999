"""What differs between two texts, word by word, with a little of the text around it."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import Literal, NamedTuple

CONTEXT = 160  # characters on each side
MOST_WORDS = 2000  # matching is quadratic, so a longer stretch is shown as replaced whole
SENTENCE_END = re.compile(r"(?<=\n)(?!\n)|(?<=[.;] )|(?<=\.[\]”\")] )")
TOKEN = re.compile(r"\w+|\s+|.")


class Piece(NamedTuple):
    kind: Literal["same", "removed", "added"]
    text: str


def pieces(before: str, after: str) -> Iterator[Piece]:
    for old, new in _aligned(SENTENCE_END.split(before), SENTENCE_END.split(after)):
        for was, now in [(old, new)] if old == new else _by_word(old, new):
            found = [Piece("removed", was), Piece("added", now)]
            yield from (p for p in ([Piece("same", was)] if was == now else found) if p.text)


def hunks(before: str, after: str) -> list[list[Piece]]:
    """Each group of nearby changes, in its context."""
    found: list[list[Piece]] = [[]]
    same = ""
    for piece in pieces(before, after):
        if piece.kind == "same":
            same += piece.text
            continue
        if found[-1] and len(same) > 2 * CONTEXT:
            found[-1].append(_head(same))
            found.append([])
        found[-1] += [Piece("same", same) if found[-1] else _tail(same), piece]
        same = ""
    return [*found[:-1], [*found[-1], _head(same)]] if found[-1] else []


def _by_word(old: str, new: str) -> list[tuple[str, str]]:
    """Texts that share only stray words read better as one replacing the other."""
    old_words, new_words = TOKEN.findall(old), TOKEN.findall(new)
    if max(len(old_words), len(new_words)) > MOST_WORDS:
        return [(old, new)]
    pairs = _joined(_aligned(old_words, new_words))
    shared = sum(len(was) for was, now in pairs if was == now)
    return pairs if 2 * shared >= min(len(old), len(new)) else [(old, new)]


def _aligned(old: Sequence[str], new: Sequence[str]) -> Iterator[tuple[str, str]]:
    for _, start, end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
        yield "".join(old[start:end]), "".join(new[new_start:new_end])


def _joined(pairs: Iterator[tuple[str, str]]) -> list[tuple[str, str]]:
    """A shared space between two changes would chop a phrase into single words."""
    joined: list[tuple[str, str]] = []
    for old, new in pairs:
        if old != new and joined[1:] and joined[-1][0].isspace():
            (was, now), (space, _) = joined[-2:]
            joined[-2:] = [(was + space + old, now + space + new)]
        else:
            joined.append((old, new))
    return joined


def _head(text: str) -> Piece:
    cut = len(text) > CONTEXT
    return Piece("same", text[:CONTEXT].rpartition(" ")[0] + " …" if cut else text.rstrip())


def _tail(text: str) -> Piece:
    cut = len(text) > CONTEXT
    return Piece("same", "… " + text[-CONTEXT:].partition(" ")[2] if cut else text.lstrip())
