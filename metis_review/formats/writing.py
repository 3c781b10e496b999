"""Writes rows as JSON Lines, CSV or Excel, a piece at a time."""

import codecs
import csv
import datetime
import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any, Literal

import pydantic_core
from more_itertools import chunked

from metis_review.formats.kinds import Kind
from metis_review.formats.tables.escapes import defused
from metis_review.formats.tables.workbook import Cell, write_workbook

Format = Literal["jsonl", "csv", "xlsx"]

MEDIA_TYPES: dict[Format, str] = {
    "jsonl": "application/jsonl",
    "csv": "text/csv; charset=utf-8",
    "xlsx": Kind.EXCEL,
}
CHUNK_ROWS = 50
EXACT_IN_EXCEL = 10**15


def write(
    rows: Iterable[Mapping[str, Any]],
    columns: Sequence[str],
    format: Format,  # noqa: A002
) -> Iterator[bytes]:
    """JSON Lines holds every key of a row; a table holds the `columns`."""
    if format == "jsonl":
        return map(_json_lines, chunked(rows, CHUNK_ROWS))
    cells = ([_cell(row.get(column)) for column in columns] for row in rows)
    if format == "xlsx":
        return write_workbook(columns, cells)
    # Excel takes CSV for UTF-8 only when it starts with a byte-order mark.
    heading = codecs.BOM_UTF8 + _csv_lines([columns])
    return chain([heading], map(_csv_lines, chunked(cells, CHUNK_ROWS)))


def cell_text(value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, (dict, list, tuple, bool)):
        return pydantic_core.to_json(value).decode() if value or value is False else ""
    return value.isoformat() if isinstance(value, datetime.date) else str(value)


def _cell(value: Any) -> Cell:
    if type(value) is str:
        return value
    if type(value) in (int, float) and abs(value) < EXACT_IN_EXCEL:
        number: float = value
        return number
    return cell_text(value)


def _json_lines(rows: Iterable[Mapping[str, Any]]) -> bytes:
    lines = b"\n".join([*map(pydantic_core.to_json, rows), b""])
    if not lines.isascii():
        for separator in "\x85\u2028\u2029":  # some readers end a line at these
            lines = lines.replace(separator.encode(), b"\\u%04x" % ord(separator))
    return lines


def _csv_lines(rows: Iterable[Sequence[Cell]]) -> bytes:
    lines = io.StringIO()
    # Quotes keep a cell whole where the spreadsheet expects another separator.
    csv.writer(lines, quoting=csv.QUOTE_NONNUMERIC).writerows(
        [defused(cell) if cell and isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return lines.getvalue().encode()
