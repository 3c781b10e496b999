"""Turns a table's rows into the objects that JSON lines would hold."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from metis_review.errors import BadInputError
from metis_review.formats import limits
from metis_review.formats.kinds import Kind
from metis_review.formats.lines import Entries, Rejection
from metis_review.formats.problems import quoted
from metis_review.formats.tables.cells import DateColumn, value_of
from metis_review.formats.tables.columns import Wanted
from metis_review.formats.tables.delimited import read_delimited
from metis_review.formats.tables.escapes import EXCEL_ROWS, rejoined
from metis_review.formats.tables.excel import read_workbook
from metis_review.formats.tables.headers import Table, plain
from pipeline.rubric import FieldType


def tables_in(path: Path, kind: Kind, wanted: Wanted, sheet: str = "") -> list[Table]:
    """The likeliest first."""
    limits.check_size(path.stat().st_size, remedy="split it, or save it as JSON Lines")
    if kind == Kind.EXCEL:
        tables = read_workbook(path, wanted.known)
    else:
        tables = [read_delimited(path, wanted.known)]
    if sheet and sheet not in [table.sheet for table in tables]:
        raise BadInputError(f"it has no sheet {quoted(sheet)}; choose another")
    if not any(table.headers for table in tables):
        raise BadInputError("it is empty; choose another file")
    return sorted(
        tables, key=lambda one: (one.sheet != sheet, len(wanted.layout(one.headers).missing))
    )


def read_table(path: Path, name: str, kind: Kind, wanted: Wanted, sheet: str = "") -> Entries:
    first, *others = tables_in(path, kind, wanted, sheet)
    others = [one for one in others if not sheet and not wanted.layout(one.headers).missing]
    # Our exports go on in another sheet when one is full. Any other second sheet is a choice.
    if others and sum(1 for _ in first.all_rows()) < EXCEL_ROWS:
        sheets = " and ".join(quoted(table.sheet) for table in (first, *others))
        raise BadInputError(
            f"the sheets {sheets} could each be meant; choose one, or keep only one"
        )
    for table in (first, *others):
        yield from _Reader(table, wanted).entries(name)


class _Reader:
    def __init__(self, table: Table, wanted: Wanted) -> None:
        self.table, self.wanted, self.headers = table, wanted, table.headers
        self.layout = layout = wanted.layout(self.headers)
        wanted.check(layout, self.headers)
        self.keys = dict(layout.named)
        for at, header in enumerate(self.headers):
            if at not in (*layout.named.values(), *layout.by_field.values()):
                is_taken = header in self.keys or header in wanted.line_type.model_fields
                self.keys[f"{header} (column {at + 1})" if is_taken else header] = at
        dated = [layout.by_field.get(one.id) for one in wanted.fields if one.type == FieldType.DATE]
        self.dates = {
            at: DateColumn(partial(self._column, at))
            for at in (layout.named.get("date"), *dated)
            if at is not None
        }

    def entries(self, name: str) -> Entries:
        place = f"{name}, sheet {self.table.sheet}, row" if self.table.sheet else f"{name}, line"
        for row in self.table.rows():
            where = f"{place} {row.number}"
            try:
                if row.fault:
                    raise BadInputError(row.fault)
                cells = self._cells(row.cells)
                values = self._values(cells)
            except BadInputError as error:
                yield Rejection(where, str(error))
                continue
            if not self.layout.by_field:
                yield where, values
            for field, at in self.layout.by_field.items():
                if cells[at].strip():
                    label = {"field": field, "label": cells[at]}
                    yield f"{where}, column {self.headers[at]}", values | label

    def _cells(self, given: Sequence[str]) -> list[str]:
        width = len(self.headers)
        cells = rejoined(given, width) if self.table.sheet else list(given)
        if any(map(str.strip, cells[width:])):
            raise BadInputError(
                "it has more cells than there are headers; give each column a header, and in a "
                "CSV file put double quotes around a cell that holds the separator"
            )
        cells += [""] * (width - len(cells))
        for at, column in self.dates.items():
            cells[at] = column.settled(cells[at])
        return cells

    def _values(self, cells: Sequence[str]) -> dict[str, Any]:
        values = {}
        for key, at in self.keys.items():
            try:
                if cells[at].strip():
                    values[key] = value_of(key, cells[at])
            except BadInputError as error:
                raise BadInputError(f"{quoted(self.headers[at])}: {error}") from None
        if "field" in values and "field" in self.layout.named:
            values["field"] = self.wanted.field_ids.get(plain(values["field"]), values["field"])
        return values

    def _column(self, at: int) -> Iterator[str]:
        return (row.cells[at] for row in self.table.rows() if at < len(row.cells))
