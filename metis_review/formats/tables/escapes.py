"""How our exports fit any text into a cell, and how the readers undo it."""

import re
from collections.abc import Iterator, Sequence

from metis_review.errors import BadInputError

EXCEL_ROWS = 1_048_576
FORMULA = re.compile(r"'*(\s*[=+\-@]|[\t\r])")
# A cell holds 32,767 UTF-16 units, of which an emoji takes two.
CELL_UNITS = 32_000
CONTINUES, CONTINUED = " [continues to the right]", "[continued] "


def defused(cell: str) -> str:
    """A leading apostrophe stops a spreadsheet from running a CSV cell as a formula."""
    return f"'{cell}" if FORMULA.match(cell) else cell


def restored(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell) else cell


def pieces(cell: str) -> Iterator[str]:
    """The text cut to Excel's limit. All but the first piece go after the row's last column."""
    size = CELL_UNITS if cell.isascii() or max(cell) <= "\uffff" else CELL_UNITS // 2
    start, prefix = 0, ""
    while len(cell) - start > size or (prefix + cell[start:]).endswith(CONTINUES):
        yield prefix + cell[start : start + size] + CONTINUES
        start, prefix = start + size, CONTINUED
    yield prefix + cell[start:]


def rejoined(cells: Sequence[str], width: int) -> list[str]:
    beyond = (cell for cell in cells[width:] if cell)
    whole = []
    for cell in cells[:width]:
        parts = [cell]
        while cell.endswith(CONTINUES):
            if not (cell := next(beyond, "")).startswith(CONTINUED):
                raise BadInputError("the rest of a long cell was deleted; export the file again")
            parts[-1:] = parts[-1].removesuffix(CONTINUES), cell.removeprefix(CONTINUED)
        whole.append("".join(parts))
    return [*whole, *beyond]
