"""A record's text as HTML in which the browser can count the same offsets as we do."""

from dataclasses import dataclass
from html import escape

from django.utils.safestring import SafeString, mark_safe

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


def typeset(record: Record, around: int | None = None) -> Typeset:
    """The whole record or, if it is long and a place is given, the lines around that place."""
    text, first = record.text, 0
    if around is not None and len(text) > FIRST_PAINT:
        first = (
            text.rfind("\n", max(0, around - FIRST_PAINT), max(0, around - FIRST_PAINT // 2)) + 1
        )
        first = first or max(0, around - FIRST_PAINT // 2)
        text = text[first : around + FIRST_PAINT // 2]
    is_excerpt = len(text) < len(record.text)
    blocks = (_block(first + start, text[start:end]) for start, end in paragraphs(text))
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
    )


def _block(start: int, text: str) -> str:
    spaced = ' class="spaced"' if text.endswith(("\n\n", "\n\r\n")) else ""
    # A browser drops a literal carriage return, which would shift every later offset.
    escaped = escape(text, quote=False).replace("\r", "&#13;")
    return f'<p data-start="{start}"{spaced}>{escaped}</p>'
