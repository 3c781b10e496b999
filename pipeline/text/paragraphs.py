"""Paragraphs, whether the text gives each one line or wraps it at a margin."""

import re
from collections.abc import Iterator
from itertools import pairwise

from pipeline.contracts import Span

LONGEST_PARAGRAPH = 3000
WRAP_WIDTHS = range(40, 141)
# In proportional type, full lines differ in their number of characters.
FULL_LINE = 0.85

LINE = re.compile(r"([^\r\n]*)([\r\n](?:\s*[\r\n])?|\Z)")
# "4.2", "7.", "(a)", "iv)", "B." or a bullet.
MARKER = (
    r"(?:\d{1,3}(?:\.\d{1,3}){1,5}\.?|\(?(?:\d{1,3}|[A-Za-z]|[ivx]{2,5}|[IVX]{2,5})[.)]"
    r"|[-–•·▪●*\uf0b7])(?=\s)"
)
ITEM = re.compile(MARKER)
# A mail or memo header, such as "Sent: ".
HEADER = re.compile(r"[A-Z][A-Za-z-]{1,12}:\s")
CLAUSE_ENDS = (".", ":", ";", "?", "!", ".”", '."', ".)", "; and", "; or", ", and", ", or")
UNFINISHED = (" a", " an", " any", " by", " in", " of", " the", " to", " with")
BEFORE_A_NAME = (" Mr.", " Mrs.", " Ms.", " Dr.", " v.")
PARAGRAPH_CUTS = (".\n", ".\r\n", "\n", ". ", "; ", " ")


def paragraphs(text: str) -> list[Span]:
    """Consecutive spans that tile the text, each ending after its run of newlines."""
    return [
        piece
        for block in blocks(text)
        for piece in capped(text, block, LONGEST_PARAGRAPH, PARAGRAPH_CUTS)
    ]


def blocks(text: str) -> list[Span]:
    """The paragraphs as they were written, however long."""
    lines = LINE.findall(text)
    lengths = sorted(len(line) for line, _ in lines if line)
    width = lengths[len(lengths) * 9 // 10] if lengths else 0
    edges, position = [0], 0
    for (line, newlines), (following, _) in pairwise(lines):
        position += len(line) + len(newlines)
        line = line.rstrip()
        # After a blank line, only a sentence that was cut in two runs on, as at a page break.
        margin = width if newlines in ("\n", "\r\n", "\r") else 0
        if line and not _runs_on(line, following.lstrip(), margin):
            edges.append(position)
    if edges[-1] < len(text):
        edges.append(len(text))
    return [Span(*pair) for pair in pairwise(edges)]


def capped(text: str, span: Span, longest: int, cuts: tuple[str, ...]) -> Iterator[Span]:
    """Tile a span with pieces no longer than `longest`, at the first of `cuts` that serves."""
    start, end = span
    while end - start > longest:
        earliest, latest = start + longest // 3, min(start + longest, end - longest // 10)
        places = (text.rfind(cut, earliest, latest) + len(cut) for cut in cuts)
        cut_at = next((place for place in places if place > earliest), latest)
        yield Span(start, cut_at)
        start = cut_at
    yield Span(start, end)


def _runs_on(line: str, following: str, width: int) -> bool:
    reach = len(line) + len(following.partition(" ")[0])
    is_full = width in WRAP_WIDTHS and reach >= FULL_LINE * width and len(line) in WRAP_WIDTHS
    if line.endswith(BEFORE_A_NAME):
        return True
    if ITEM.match(following):
        # "thirty / (30) days" is no list item.
        return is_full and not line.endswith(CLAUSE_ENDS) and not line.isupper()
    if HEADER.match(following) or (following.isupper() and line.endswith(".")):
        return False
    if is_full or line.endswith(UNFINISHED):
        return True
    return following[:1].islower() and not line.endswith(CLAUSE_ENDS) and not HEADER.match(line)
