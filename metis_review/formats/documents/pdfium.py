"""Opens and draws PDFs, one thread at a time because PDFium allows no more."""

import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import pypdfium2
from PIL.Image import Image
from pypdfium2 import raw

from metis_review.errors import BadInputError
from metis_review.formats.kinds import ENCRYPTED

LOCK = threading.Lock()


@contextmanager
def open_pdf(source: bytes | Path) -> Iterator[pypdfium2.PdfDocument]:
    """Closing the document closes its pages too, so nothing is freed outside the lock."""
    with LOCK:
        try:
            with closing(pypdfium2.PdfDocument(source)) as document:
                yield document
        except pypdfium2.PdfiumError as error:
            if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
                raise BadInputError(ENCRYPTED) from None
            raise BadInputError("it is damaged, or no PDF; save or download it again") from None


def load_page(document: pypdfium2.PdfDocument, index: int) -> pypdfium2.PdfPage:
    """What was typed into a form becomes part of the page's text."""
    page = document[index]
    if raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY) == raw.FLATTEN_SUCCESS:
        page.close()
        page = document[index]
    return page


def picture_of(page: pypdfium2.PdfPage, longest_side: int) -> Image:
    with closing(page.render(scale=longest_side / max(page.get_size()))) as bitmap:
        picture: Image = bitmap.to_pil().convert("RGB")
    return picture
