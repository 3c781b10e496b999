"""Cites and draws the pages of a record's PDF."""

import ctypes
import io
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from metis_review.errors import BadInputError
from metis_review.formats.lines import ScannedBox
from pipeline.contracts import Span

LONGEST_SIDE = 1600
MARKER = (255, 232, 130)

Box = tuple[float, float, float, float]  # left, top, right, bottom, in pixels


def page_at(offset: int, page_starts: Sequence[int]) -> int:
    """The first page is 1."""
    return max(bisect_right(page_starts, offset), 1)


def render_page(
    pdf: bytes | Path,
    page_number: int,
    spans: Iterable[Span] = (),
    *,
    text: str = "",
    page_starts: Sequence[int] = (),
    scanned_boxes: Iterable[Sequence[Any]] = (),
) -> bytes:
    """A PNG of the page, on which those `spans` of the record's `text` that touch it are marked."""
    from PIL import Image, ImageChops, ImageDraw

    from metis_review.formats.documents.pdfium import load_page, open_pdf, picture_of

    with open_pdf(pdf) as document:
        if not 1 <= page_number <= len(document):
            raise BadInputError(f"There is no page {page_number}; the last is {len(document)}")
        page = load_page(document, page_number - 1)
        picture = picture_of(page, LONGEST_SIDE)
        marks: list[Box] = []
        if spans := list(spans):
            first, last = [*page_starts, len(text)][page_number - 1 : page_number + 1]
            boxes = [ScannedBox(*box) for box in scanned_boxes if first <= box[0] < last]
            typed = Span(first, boxes[0].start if boxes else last)
            marks += _typed_marks(page, picture.size, text, typed, spans)
            marks += _scanned_marks(boxes, picture.size, spans)
    ink = Image.new("RGB", picture.size, "white")
    for mark in marks:
        ImageDraw.Draw(ink).rectangle(mark, fill=MARKER)
    png = io.BytesIO()
    ImageChops.multiply(picture, ink).save(png, "PNG", compress_level=2)
    return png.getvalue()


def _typed_marks(
    page: Any, size: tuple[int, int], text: str, extent: Span, spans: Sequence[Span]
) -> Iterator[Box]:
    """Import changes only white space and hyphens, so the other characters pair off in order."""
    from pypdfium2 import raw

    def on_picture(x: float, y: float) -> tuple[int, int]:
        across, down = ctypes.c_int(), ctypes.c_int()
        raw.FPDF_PageToDevice(page, 0, 0, *size, 0, x, y, across, down)
        return across.value, down.value

    layer = page.get_textpage()
    codes = (raw.FPDFText_GetUnicode(layer, at) for at in range(layer.count_chars()))
    drawn = [at for at, code in enumerate(codes) if code <= 0xFFFF and _counts(chr(code))]
    stored = [at for at in range(*extent) if _counts(text[at])]
    for span in spans:
        marked = drawn[bisect_right(stored, span.start - 1) : bisect_right(stored, span.end - 1)]
        for index in range(
            layer.count_rects(marked[0], marked[-1] + 1 - marked[0]) if marked else 0
        ):
            left, bottom, right, top = layer.get_rect(index)
            xs, ys = zip(on_picture(left, top), on_picture(right, bottom), strict=True)
            yield min(xs) - 4, min(ys) - 4, max(xs) + 4, max(ys) + 4


def _counts(character: str) -> bool:
    is_plain = character <= "\uffff" and character.isprintable()
    return is_plain and character not in " -"


def _scanned_marks(
    boxes: Sequence[ScannedBox], size: tuple[int, int], spans: Sequence[Span]
) -> Iterator[Box]:
    """OCR places whole phrases, so a position inside one is estimated from its characters."""
    width, height = size
    for box in boxes:
        step = (box.right - box.left) / (box.end - box.start)
        for span in spans:
            start, end = max(span.start, box.start), min(span.end, box.end)
            if start < end:
                left, right = (box.left + step * (at - box.start) for at in (start, end))
                yield left * width, box.top * height, right * width, box.bottom * height
