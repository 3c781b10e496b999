"""Finds the header among a table's first rows."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

ROWS_SEARCHED = 50


class Row(NamedTuple):
    number: int
    cells: Sequence[str]
    fault: str = ""


@dataclass(frozen=True)
class Table:
    sheet: str
    header: Row
    all_rows: Callable[[], Iterator[Row]]
    fit: tuple[int, int, int]  # the higher, the likelier that this reading of the file is right

    @property
    def headers(self) -> list[str]:
        names = [cell.strip() for cell in self.header.cells]
        while names and not names[-1]:
            names.pop()
        return [name or f"column {number}" for number, name in enumerate(names, 1)]

    def rows(self) -> Iterator[Row]:
        """Those below the header. Files that were joined repeat it."""
        for row in filter(_is_filled, self.all_rows()):
            if row.number > self.header.number and row.cells != self.header.cells:
                yield row


def plain(name: str) -> str:
    """Equal for `doc_type`, `Doc Type` and `docType`."""
    return re.sub(r"[\s_\ufeff\u200b-]+", "", name).casefold()


def find_table(sheet: str, rows: Callable[[], Iterator[Row]], known: Collection[str]) -> Table:
    """The header has the most `known` names, or else is the first row that is no title."""
    first = list(islice(filter(_is_filled, rows()), ROWS_SEARCHED))
    if not first:
        return Table(sheet, Row(0, []), rows, (0, 0, 0))

    def names_in(row: Row) -> int:
        count = len({plain(cell) for cell in row.cells if len(cell) < 500}.intersection(known))
        return count if count > 1 else 0

    header = max(first, key=names_in)
    if not names_in(header):
        usual = sorted(map(_filled, first))[len(first) // 2]
        header = next(row for row in first if _filled(row) >= min(usual, usual // 2 + 1))
    alike = sum(len(row.cells) == len(header.cells) > 1 for row in first)
    return Table(sheet, header, rows, (names_in(header), alike, _filled(header)))


def _filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row.cells)


def _is_filled(row: Row) -> bool:
    return any(map(str.strip, row.cells))
