"""The headings and numbered clauses of a record, for finding one's way in it."""

import re
from typing import NamedTuple

from pipeline.text.paragraphs import blocks

LONGEST_TITLE = 70
NUMBER = re.compile(
    r"(?:(?i:article|section|clause|schedule|exhibit|annex|appendix|part)\s+"
    r"(?:\d{1,3}(?:\.\d{1,3})?|[IVX]{1,5}|[A-Z])[.:]?"
    r"|\d{1,2}\.\d{1,2}\.?|\d{1,3}[.)]|[IVX]{1,5}\.)(?:\s+|\Z)(?![a-z])"
)
CAPTION_END = re.compile(r"[.:](?:\s|\Z)")
TITLE = re.compile(r"[A-Z][\w’'&/,() -]{3,}:?")


class Heading(NamedTuple):
    start: int
    title: str


def outline(text: str) -> list[Heading]:
    headings = []
    for start, end in blocks(text):
        block = text[start:end].lstrip()
        opening = " ".join(block[: 2 * LONGEST_TITLE].split())
        if title := _clause_title(opening) or _plain_title(opening):
            headings.append(Heading(end - len(block), title))
    return headings


def _clause_title(opening: str) -> str:
    """A clause's number with its caption or, lacking one, its first words."""
    number = NUMBER.match(opening)
    if not number:
        return ""
    caption_end = CAPTION_END.search(opening, number.end())
    title = opening[: caption_end.start()] if caption_end else opening
    if len(title) > LONGEST_TITLE:
        return title[:LONGEST_TITLE].rpartition(" ")[0].rstrip(",;") + "…"
    return title


def _plain_title(opening: str) -> str:
    if len(opening) > LONGEST_TITLE or "__" in opening or not TITLE.fullmatch(opening):
        return ""
    # A short line in mixed case is as likely to be a name or an address.
    return opening.rstrip(":") if opening.isupper() else ""
