"""Reads CSV, whatever its separator."""

import csv
import re
from collections.abc import Collection, Iterator
from functools import partial
from pathlib import Path

from metis_review.errors import BadInputError
from metis_review.formats import limits
from metis_review.formats.decoding import decode
from metis_review.formats.tables.escapes import restored
from metis_review.formats.tables.headers import Row, Table, find_table

SEPARATORS = ",;\t|"
LINE = re.compile(r"[^\r\n]*(?:\r{0,2}\n|\r)|[^\r\n]+")

csv.field_size_limit(limits.LINE_CHARACTERS)


def read_delimited(path: Path, known: Collection[str]) -> Table:
    text = decode(path.read_bytes()).removesuffix("\x1a")
    if "\x00" in text[:4]:
        raise BadInputError("it is not text, or is UTF-16 with no mark; save it as CSV in UTF-8")
    tables = {mark: find_table("", partial(_rows, text, mark), known) for mark in SEPARATORS}
    mark = max(tables, key=lambda mark: tables[mark].fit)
    # Spaces after a separator are part of the text, unless the header has them too.
    if any(cell.startswith(" ") for cell in tables[mark].header.cells[1:]):
        return find_table("", partial(_rows, text, mark, spaced=True), known)
    return tables[mark]


def _rows(text: str, separator: str, *, spaced: bool = False) -> Iterator[Row]:
    lines = (line[0] for line in LINE.finditer(text))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=spaced, strict=True)
    number = 1
    while True:
        try:
            yield Row(number, [restored(cell) for cell in next(reader)])
        except StopIteration:
            return
        except csv.Error as error:
            yield Row(number, ["?"], _cause(error))
        number = reader.line_num + 1


def _cause(error: csv.Error) -> str:
    if "limit" in str(error):
        return f"a cell is longer than the limit of {limits.LINE_CHARACTERS:,} characters; split it"
    return (
        "a double quote is out of place or never closed; put quotes around the whole cell, and "
        'write each quote inside it twice ("")'
    )
