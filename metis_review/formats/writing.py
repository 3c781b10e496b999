"""Writes rows as JSON Lines, CSV or Excel, a piece at a time."""

import csv
import datetime
import io
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any, Literal

import pydantic_core

from metis_review.formats.kinds import Kind
from metis_review.formats.tables.escapes import defused
from metis_review.formats.tables.workbook import Cell, write_workbook

Format = Literal["jsonl", "csv", "xlsx"]

MEDIA_TYPES: dict[Format, str] = {
    "jsonl": "application/jsonl",
    "csv": "text/csv; charset=utf-8",
    "xlsx": Kind.EXCEL,
}
CHUNK_CHARACTERS = 65_536
EXACT_IN_EXCEL = 10**15
ENCODER = json.JSONEncoder(ensure_ascii=False, default=pydantic_core.to_jsonable_python)


def write(
    rows: Iterable[Mapping[str, Any]],
    columns: Sequence[str],
    format: Format,  # noqa: A002
) -> Iterator[bytes]:
    """JSON Lines holds every key of a row; a table holds the `columns`."""
    if format == "jsonl":
        return _in_chunks(map(_json_line, rows))
    cells = ([_cell(row.get(column)) for column in columns] for row in rows)
    if format == "xlsx":
        return write_workbook(columns, cells)
    # Excel takes CSV for UTF-8 only when it starts with a byte-order mark.
    return _in_chunks(chain("\ufeff", map(_csv_line, chain([columns], cells))))


def cell_text(value: Any) -> str:
    if value is None or value in ([], (), {}):
        return ""
    if isinstance(value, datetime.date):
        return value.isoformat()
    return ENCODER.encode(value) if isinstance(value, dict | list | tuple | bool) else str(value)


def _cell(value: Any) -> Cell:
    if type(value) in (int, float) and abs(value) < EXACT_IN_EXCEL:
        number: float = value
        return number
    return cell_text(value)


def _json_line(row: Mapping[str, Any]) -> str:
    line = ENCODER.encode(row)
    for separator in "\x85\u2028\u2029":  # some readers end a line at these
        line = line.replace(separator, f"\\u{ord(separator):04x}")
    return line + "\n"


def _csv_line(cells: Sequence[Cell]) -> str:
    line = io.StringIO()
    # Quotes keep a cell whole where the spreadsheet expects another separator.
    csv.writer(line, quoting=csv.QUOTE_NONNUMERIC).writerow(
        defused(cell) if isinstance(cell, str) else cell for cell in cells
    )
    return line.getvalue()


def _in_chunks(lines: Iterable[str]) -> Iterator[bytes]:
    chunk = io.StringIO()
    for line in lines:
        chunk.write(line)
        if chunk.tell() >= CHUNK_CHARACTERS:
            yield chunk.getvalue().encode()
            chunk = io.StringIO()
    yield chunk.getvalue().encode()
