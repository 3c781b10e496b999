import io
from concurrent.futures import ThreadPoolExecutor

import pytest
from fpdf import FPDF
from fpdf.enums import TextMode
from PIL import Image, ImageChops

from metis_review.errors import BadInputError
from metis_review.formats import limits
from metis_review.formats.pages import page_at, render_page
from pipeline.contracts import Span
from tests.formats.files import lines_in, pdf_of, saved
from tests.shared import SHARED

SENTENCE = "Notice was sent to the tenant."


def marked_area(record, page, start, end):
    """As fractions of the page: left, top, right, bottom."""
    file = record.original
    layout = {"page_starts": file.page_starts, "scanned_boxes": file.scanned_boxes}
    plain, marked = (
        Image.open(io.BytesIO(render_page(file.content, page, spans, text=record.text, **layout)))
        for spans in ([], [Span(start, end)])
    )
    box = ImageChops.difference(plain, marked).getbbox()
    return box and [edge / side for edge, side in zip(box, plain.size * 2, strict=True)]


def scan_of(text, angle=0, layer=""):
    picture = Image.open(io.BytesIO(render_page(pdf_of(text), 1))).rotate(angle, expand=True)
    pdf = FPDF(unit="pt", format=picture.size)
    pdf.add_page()
    pdf.image(picture, 0, 0, *picture.size)
    pdf.set_font("Helvetica")
    pdf.text_mode = TextMode.INVISIBLE
    pdf.multi_cell(0, 12, layer)
    return bytes(pdf.output())


def test_a_span_is_cited_and_marked_on_its_own_page_and_line(tmp_path):
    content = pdf_of(SENTENCE, "", "\n".join([SENTENCE] * 3), password="")
    [record] = lines_in(saved(tmp_path, "a.pdf", content))
    start = record.text.rindex("tenant")
    assert page_at(start, record.original.page_starts) == 3
    assert marked_area(record, 1, start, start + 6) is None
    assert marked_area(record, 3, start, start + 6) == pytest.approx(
        [0.29, 0.11, 0.37, 0.125], abs=0.015
    )


@pytest.mark.parametrize(("angle", "centre"), [(90, (0.05, 0.79)), (180, (0.79, 0.95))])
def test_a_turned_scan_is_read_and_marked(tmp_path, angle, centre):
    [record] = lines_in(saved(tmp_path, "a.pdf", scan_of(SENTENCE, angle)))
    assert (record.text, record.original.scanned_pages) == (SENTENCE, (1,))
    left, top, right, bottom = marked_area(record, 1, 0, len(SENTENCE))
    assert ((left + right) / 2, (top + bottom) / 2) == pytest.approx(centre, abs=0.03)


def test_a_scanners_own_text_is_used_and_marked_as_scanned(tmp_path):
    layer = "\n".join(["Notice was scnt to thc tenant."] * 30)
    [record] = lines_in(saved(tmp_path, "a.pdf", scan_of(SENTENCE, layer=layer)))
    assert (record.text, record.original.scanned_pages) == (layer, (1,))


def test_a_court_opinion_that_is_only_an_image_is_read():
    [record] = lines_in(SHARED / "documents/tn_opinion_image_only.pdf")
    assert "election of remedies doctrine" in record.text


def test_a_word_broken_at_a_lines_end_keeps_only_its_own_hyphen(tmp_path):
    content = pdf_of("The agree-\nment on non-\ndisclosure is a non-disclosure pact.")
    [record] = lines_in(saved(tmp_path, "a.pdf", content))
    assert record.text == "The agreement on non-disclosure is a non-disclosure pact."


def test_too_many_pages_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "PAGES", 1)
    with pytest.raises(BadInputError, match="more than 1 pages"):
        lines_in(saved(tmp_path, "a.pdf", pdf_of("One", "Two")))


def test_a_page_that_does_not_exist_is_refused():
    with pytest.raises(BadInputError, match="no page 2"):
        render_page(pdf_of(SENTENCE), 2)


def test_many_threads_draw_the_same_page():
    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(render_page, [pdf_of(SENTENCE)] * 8, [1] * 8))) == 1
