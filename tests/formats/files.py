"""Small fictional files, and short ways to read them."""

import io
import zipfile

from fpdf import FPDF

from metis_review.formats.lines import RecordLine, Rejection
from metis_review.formats.reading import read_lines


def saved(folder, name, content):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def lines_in(path, line_type=RecordLine, **options):
    items = list(read_lines(path, line_type, **options))
    assert [item for item in items if isinstance(item, Rejection)] == []
    return [line for _, line in items]


def rejections_in(path, line_type=RecordLine, **options):
    return [one for one in read_lines(path, line_type, **options) if isinstance(one, Rejection)]


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


def pdf_of(*pages, password=None):
    pdf = FPDF()
    pdf.set_font("Helvetica", size=14)
    if password is not None:
        pdf.set_encryption(owner_password="owner", user_password=password)
    for text in pages:
        pdf.add_page()
        pdf.multi_cell(0, 10, text)
    return bytes(pdf.output())
