"""Reads the visible sheets of an Excel workbook."""

import datetime
import re
import zipfile
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import partial
from pathlib import Path

import python_calamine as calamine

from metis_review.errors import BadInputError
from metis_review.formats import limits
from metis_review.formats.archives import open_zip
from metis_review.formats.kinds import ENCRYPTED, OLE
from metis_review.formats.tables.headers import Row, Table, find_table

FILLED_CELL = re.compile(rb'\br="([A-Z]{1,3})(\d{1,9})"[^<>/]*>')


def read_workbook(path: Path, known: Collection[str]) -> list[Table]:
    with path.open("rb") as file:
        if file.read(len(OLE)) != OLE:
            with open_zip(path, limits.WORKBOOK_BYTES) as archive:
                _check_extent(archive)
        file.seek(0)
        try:
            workbook = calamine.load_workbook(file)
            sheets = [
                workbook.get_sheet_by_name(sheet.name, load_merged_cells=True)
                for sheet in workbook.sheets_metadata
                if sheet.visible == calamine.SheetVisibleEnum.Visible
                and sheet.typ == calamine.SheetTypeEnum.WorkSheet
            ]
        except calamine.PasswordError:
            raise BadInputError(ENCRYPTED) from None
        except calamine.CalamineError:
            raise BadInputError("it is damaged, or no workbook; save it again as .xlsx") from None
    return [find_table(one.name, partial(_rows, one), known) for one in sheets if one.start]


def _check_extent(archive: zipfile.ZipFile) -> None:
    """The library reserves memory for every cell up to the furthest, however few are filled."""
    for name in archive.namelist():
        if "worksheets/" not in name:
            continue
        columns = rows = 0
        with archive.open(name) as sheet:
            while chunk := sheet.read(limits.MB):
                cells = FILLED_CELL.findall(chunk)
                columns = max([columns, *map(_column_number, {column for column, _ in cells})])
                rows = max([rows, *map(int, {row for _, row in cells})])
                if columns * rows > limits.SHEET_CELLS:
                    raise BadInputError(
                        f"a sheet spans more than {limits.SHEET_CELLS:,} cells; delete stray "
                        "cells far from the table, or split it"
                    )


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(letters[::-1]))


def _rows(sheet: calamine.CalamineSheet) -> Iterator[Row]:
    first_column = sheet.start[1] if sheet.start else 0
    merged = defaultdict(list)
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
        merged[top].append((left - first_column, bottom))
    # A cell that is merged down over several rows belongs to each of them.
    carried: list[tuple[int, int, str]] = []
    rows: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
    for index, values in enumerate(rows):
        cells = [_as_text(value) for value in values]
        carried = [(column, end, text) for column, end, text in carried if index <= end]
        for column, _, text in carried:
            cells[column] = text
        carried += [
            (at, end, cells[at]) for at, end in merged.get(index, ()) if 0 <= at < len(cells)
        ]
        error = next((cell for cell in values if isinstance(cell, calamine.CellError)), None)
        fault = f"a cell shows the error {error.value}; correct or clear it" if error else ""
        yield Row(index + 1, cells, fault)


def _as_text(value: object) -> str:
    match value:
        case bool():
            return str(value).lower()
        case float() if value.is_integer():
            return str(int(value))
        case datetime.datetime() if value.time() == datetime.time():
            return value.date().isoformat()
        case calamine.CellError():
            return value.value
    return str(value)
