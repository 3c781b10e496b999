"""Sentences and list items of legal text."""

import re
from collections.abc import Iterator
from itertools import pairwise

from pipeline.contracts import Span
from pipeline.text.paragraphs import MARKER, blocks, capped

LONGEST_SENTENCE = 1000
CUTS = ("; ", ";\n", ";\r", ": ", ", ", " ", "\n")

ABBREVIATIONS = frozenset(
    re.findall(
        r"\w+",
        """
        app approx apr art assn attn aug ave bd blvd cal cf ch cir civ cl co corp crim ct dec dep
        dept dist dkt doc dr ed esq evid ex exh feb fed fig ft gen gov hon inc jan jr jul jun ltd
        mar messrs mr mrs ms mt no nos nov oct op para paras pp proc prof pte pty pub ref reg regs
        rep rev sec sep sept sr st stat ste sup supp tel tr vet viz vol vs
        """,
    )
)
# These close a company's name, and so often a sentence too.
NAME_ENDINGS = frozenset({"co", "corp", "inc", "ltd"})
OPENING_WORD = re.compile(r"(?:The|This|That|These|It|If|In|Each|Any|No|We|He|She|They)\s")
STOP = re.compile(r"[.?!][\"”’')\]]{0,3}\s+(?=[\"“‘'(\[]{0,2}(\w))")
WORD_BEFORE = re.compile(r"[^\s(\[“\"]*\Z")
INITIALS = re.compile(r"(?:[A-Za-z]{1,2}\.)+[A-Za-z]|[A-Za-z]")
NUMBER_ALONE = re.compile(rf"\s*(?:(?i:article|section|clause)\s+)?(?:{MARKER}\s+){{1,3}}")
NUMBERED = re.compile(MARKER)


def sentences(text: str) -> list[Span]:
    """Trimmed spans in document order, none longer than LONGEST_SENTENCE."""
    found = []
    for block in blocks(text):
        for sentence in pairwise([block.start, *_starts(text, block), block.end]):
            for start, end in capped(text, Span(*sentence), LONGEST_SENTENCE, CUTS):
                piece = text[start:end]
                if words := piece.strip():
                    start += len(piece) - len(piece.lstrip())
                    found.append(Span(start, start + len(words)))
    return found


def _starts(text: str, block: Span) -> Iterator[int]:
    start = block.start
    for stop in STOP.finditer(text, *block):
        is_number = stop.end() - start < 40 and NUMBER_ALONE.fullmatch(text, start, stop.end())
        if not is_number and _ends_sentence(text, stop):
            start = stop.end()
            yield start


def _ends_sentence(text: str, stop: re.Match[str]) -> bool:
    if stop[1].islower() and not NUMBERED.match(text, stop.end()):
        return False
    before = WORD_BEFORE.search(text, max(stop.start() - 20, 0), stop.start())
    word = before[0] if before else ""
    if word.lower() in NAME_ENDINGS or (INITIALS.fullmatch(word) and word.isupper()):
        return OPENING_WORD.match(text, stop.end()) is not None
    # Reporters are often run together, as in "Vet.App."
    return word.lower().rpartition(".")[2] not in ABBREVIATIONS and not INITIALS.fullmatch(word)
