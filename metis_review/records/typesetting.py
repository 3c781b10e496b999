"""A record's text as HTML in which the browser can count the same offsets as we do."""

from dataclasses import dataclass
from html import escape
from itertools import pairwise

from django.utils.safestring import SafeString, mark_safe

from metis_review.accounts import readings
from metis_review.records.models import Record
from pipeline.text.outline import Heading, outline
from pipeline.text.paragraphs import paragraphs

FIRST_PAINT = 40_000  # characters; a longer record sends this much at once, and the rest after


@dataclass(frozen=True)
class Typeset:
    id: int
    name: str
    facts: tuple[str, ...]
    html: SafeString
    outline: list[Heading]
    is_excerpt: bool
    pages: int  # none, unless it is a PDF
    is_scan: bool


def typeset(record: Record, around: int | None = None) -> Typeset:
    """The whole record or, if it is long and a place is given, the lines around that place."""
    readings.shown([record.pk])
    text, first = record.text, 0
    if around is not None and len(text) > FIRST_PAINT:
        first = (
            text.rfind("\n", max(0, around - FIRST_PAINT), max(0, around - FIRST_PAINT // 2)) + 1
        )
        first = first or max(0, around - FIRST_PAINT // 2)
        text = text[first : around + FIRST_PAINT // 2]
    is_excerpt = len(text) < len(record.text)
    # No block runs over the end of a page, so that each can name its page.
    edges = {first + start for start, _ in paragraphs(text)} | {first + len(text)}
    edges.update(at for at in record.page_starts or () if first < at < first + len(text))
    blocks = (_block(record, start, end) for start, end in pairwise(sorted(edges)))
    facts = (
        record.doc_type,
        record.jurisdiction,
        f"{record.date:%-d %b %Y}" if record.date else "",
    )
    return Typeset(
        id=record.pk,
        name=record.name,
        facts=tuple(filter(None, facts)),
        html=mark_safe("".join(blocks)),
        outline=[] if is_excerpt else outline(text),
        is_excerpt=is_excerpt,
        pages=len(record.page_starts or ()),
        is_scan=bool(record.scanned_pages),
    )


def _block(record: Record, start: int, end: int) -> str:
    text, attributes = record.text[start:end], ""
    classes = ["spaced"] if text.endswith(("\n\n", "\n\r\n")) else []
    if page := record.page_of(start):
        attributes = f' data-page="{page}"'
        if start in (record.page_starts or ()):
            classes += [
                "page-start",
                *(["scanned"] if page in (record.scanned_pages or ()) else []),
            ]
    if classes:
        attributes += f' class="{" ".join(classes)}"'
    # A browser drops a literal carriage return, which would shift every later offset.
    escaped = escape(text, quote=False).replace("\r", "&#13;")
    return f'<p data-start="{start}"{attributes}>{escaped}</p>'
