"""The text of a PDF, page by page, with OCR for scanned pages."""

import re
from contextlib import closing
from typing import NamedTuple

import pypdfium2
from PIL.Image import Image
from pypdfium2 import raw

from metis_review.errors import BadInputError
from metis_review.formats import limits
from metis_review.formats.documents import ocr
from metis_review.formats.documents.pdfium import load_page, open_pdf, picture_of
from metis_review.formats.lines import OnScan, ScannedBox

PAGE_BREAK = "\n\n"
LONGEST_STAMP = 600  # characters of filing stamps, Bates numbers and legends on one page
SCAN_COVERS = 0.3  # of the page
OUTLINED_LETTERS = 100  # paths on a page whose text was saved as drawings
# PDFium joins a word that was broken at the end of a line, and puts a mark where it broke.
BROKEN_WORD = re.compile(r"\b(\w+)(?:[\ufffe\x02]|\xad ?\n)(?=(\w*))")
UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")
UNMAPPED = re.compile(r"[\x00-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")


class Layout(NamedTuple):
    page_starts: tuple[int, ...]
    scanned_pages: tuple[int, ...]
    scanned_boxes: tuple[ScannedBox, ...]


class _Page(NamedTuple):
    text: str
    needs_ocr: bool = False
    had_ocr: bool = False


def read_pdf(content: bytes, on_scan: OnScan = None) -> tuple[str, Layout]:
    pages = _text_layer(content)
    if sum(page.needs_ocr for page in pages) > limits.SCANNED_PAGES:
        raise BadInputError(f"it has more than {limits.SCANNED_PAGES:,} scanned pages; split it")
    compounds = {word.strip('.,;:()“”"') for page in pages for word in page.text.lower().split()}
    texts: list[str] = []
    starts: list[int] = []
    boxes: list[ScannedBox] = []
    offset = 0
    read_picture = ocr.Reader().read
    for index, page in enumerate(pages):
        text = _mended(page.text, compounds)
        if page.needs_ocr:
            if on_scan:
                on_scan(index + 1, len(pages))
            lines = read_picture(_picture(content, index, hide_text=bool(text)))
            for gap, phrase in _new_phrases(lines, text):
                text += gap if text else ""
                start = offset + len(text)
                boxes.append(ScannedBox(start, start + len(phrase.text), *phrase.box))
                text += phrase.text
        texts.append(text)
        starts.append(offset)
        offset += len(text) + len(PAGE_BREAK)
    scanned = [number for number, page in enumerate(pages, 1) if page.needs_ocr or page.had_ocr]
    return PAGE_BREAK.join(texts), Layout(tuple(starts), tuple(scanned), tuple(boxes))


def _text_layer(content: bytes) -> list[_Page]:
    pages = []
    with open_pdf(content) as document:
        if len(document) > limits.PAGES:
            raise BadInputError(f"it has more than {limits.PAGES:,} pages; split it")
        for index in range(len(document)):
            with closing(load_page(document, index)) as page:
                pages.append(_examine(page))
    return pages


def _examine(page: pypdfium2.PdfPage) -> _Page:
    layer = page.get_textpage()
    text = layer.get_text_range().replace("\r\n", "\n")
    if len(UNMAPPED.findall(text)) > len(text) / 3:  # a font that does not say what its letters are
        return _Page("", needs_ocr=True)
    if len(text.strip()) <= LONGEST_STAMP:
        return _Page(text, needs_ocr=_is_picture(page))
    # A scanner lays its own OCR over the picture as invisible text.
    samples = (raw.FPDFText_GetTextObject(layer, at) for at in range(0, len(text), 100))
    modes = [raw.FPDFTextObj_GetTextRenderMode(sample) for sample in samples if sample]
    is_hidden = modes.count(raw.FPDF_TEXTRENDERMODE_INVISIBLE) > len(modes) / 2
    return _Page(text, had_ocr=is_hidden and _is_picture(page))


def _is_picture(page: pypdfium2.PdfPage) -> bool:
    covered, paths = 0.0, 0
    for item in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_PATH]):
        if item.type == raw.FPDF_PAGEOBJ_PATH:
            paths += 1
            continue
        bounds = item.get_bounds()
        while (item := item.container) is not None:
            bounds = item.get_matrix().on_rect(*bounds)
        covered += (bounds[2] - bounds[0]) * (bounds[3] - bounds[1])
    width, height = page.get_size()
    return bool(covered >= SCAN_COVERS * width * height or paths >= OUTLINED_LETTERS)


def _mended(text: str, compounds: set[str]) -> str:
    """A hyphen at a line's end stays where the document spells that word with one."""

    def join(word: re.Match[str]) -> str:
        has_hyphen = f"{word[1]}-{word[2]}".lower() in compounds or not word[2][:1].islower()
        return word[1] + "-" * has_hyphen

    text = UNPRINTABLE.sub("", BROKEN_WORD.sub(join, text).replace("\r", "\n"))
    return "\n".join(line.rstrip() for line in text.split("\n")).strip()


def _picture(content: bytes, index: int, *, hide_text: bool) -> Image:
    """A stamp's text is known exactly, and would only garble what lies under it."""
    with open_pdf(content) as document:
        page = load_page(document, index)
        for item in page.get_objects([raw.FPDF_PAGEOBJ_TEXT]) if hide_text else ():
            raw.FPDFTextObj_SetTextRenderMode(item, raw.FPDF_TEXTRENDERMODE_INVISIBLE)
        return picture_of(page, ocr.LONGEST_SIDE)


def _new_phrases(lines: list[list[ocr.Phrase]], text: str) -> list[tuple[str, ocr.Phrase]]:
    """What OCR adds to the page's `text`, each phrase with the white space before it."""
    known = {"".join(line.split()) for line in text.split("\n")}
    return [
        (" " if position else "\n", phrase)
        for line in lines
        if "".join(word for phrase in line for word in phrase.text.split()) not in known
        for position, phrase in enumerate(line)
    ]
