"""Times the readers and writers on fictional files: `uv run python -m benchmarks.files`."""

import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from fpdf import FPDF

from metis_review.formats.lines import RecordLine, Rejection
from metis_review.formats.pages import render_page
from metis_review.formats.reading import read_lines
from metis_review.formats.writing import MEDIA_TYPES, write

RECORDS = 50_000
PAGES = 500


def timed(name: str, work: Callable[[], object]) -> None:
    wall, processor = time.perf_counter(), time.process_time()
    work()
    wall, processor = time.perf_counter() - wall, time.process_time() - processor
    print(f"{name:32} {wall:6.2f} s, of processor time {processor:6.2f} s")


def read(path: Path) -> None:
    assert not any(isinstance(line, Rejection) for line in read_lines(path, RecordLine))


def export(path: Path, form: str) -> None:
    rows = (
        {"id": f"r{n}", "date": "2024-03-31", "text": f"The “notice” {n:06} was sent. " * 67}
        for n in range(RECORDS)
    )
    with path.open("wb") as file:
        file.writelines(write(rows, ["id", "date", "text"], form))


def contract() -> bytes:
    pdf = FPDF()
    pdf.set_font("Times", size=11)
    for page in range(PAGES):
        pdf.add_page()
        for line in range(45):
            clause = f"{page}.{line} The tenant shall give written notice before the lease ends."
            pdf.text(20, 20 + 5.5 * line, clause)
    return bytes(pdf.output())


def main(folder: Path) -> None:
    for form in MEDIA_TYPES:
        path = folder / f"records.{form}"
        timed(f"write {RECORDS:,} records, {form}", partial(export, path, form))
        timed(f"read {RECORDS:,} records, {form}", partial(read, path))
    (path := folder / "contract.pdf").write_bytes(contract())
    timed(f"read {PAGES} pages", partial(read, path))
    timed("draw the last page", partial(render_page, path, PAGES))
    scan = FPDF()
    scan.add_page()
    scan.image(render_page(path, 1), 0, 0, scan.w, scan.h)
    scan.output(str(folder / "scan.pdf"))
    read(folder / "scan.pdf")  # loads the models
    timed("read a scanned page", partial(read, folder / "scan.pdf"))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
