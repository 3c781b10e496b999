"""A file's headers and first rows, for the screen on which its columns are chosen."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from metis_review.formats.json_lines import read_json
from metis_review.formats.kinds import ROWS, Kind
from metis_review.formats.lines import Line, RecordLine, Rejection
from metis_review.formats.problems import naming, printable
from metis_review.formats.reading import kind_at
from metis_review.formats.tables.columns import Wanted
from metis_review.formats.tables.entries import tables_in
from metis_review.formats.writing import cell_text
from pipeline.rubric import Field

ROWS_SHOWN = 5
CHARACTERS_SHOWN = 200


@dataclass(frozen=True)
class Preview:
    headers: list[str]
    rows: list[list[str]]
    columns: dict[str, str]  # what was recognised, as `read_lines` takes it
    missing: list[str]
    sheets: list[str]  # a workbook's, the one shown first


def preview(
    path: Path,
    line_type: type[Line] = RecordLine,
    *,
    name: str = "",
    fields: Sequence[Field] = (),
    sheet: str = "",
) -> Preview | None:
    """None for documents, zips and folders, which have no columns."""
    name = name or path.name
    wanted = Wanted(line_type, {}, fields)
    sheets = []
    with naming(name):
        kind = kind_at(path, name, wanted)
        if kind is None or kind not in ROWS:
            return None
        if kind == Kind.JSON:
            headers, rows = _first_objects(path)
        else:
            tables = tables_in(path, kind, wanted, sheet)
            sheets = [table.sheet for table in tables if table.sheet]
            headers = tables[0].headers
            rows = [
                [*row.cells, *[""] * len(headers)] for row in islice(tables[0].rows(), ROWS_SHOWN)
            ]
    layout = wanted.layout(headers)
    return Preview(
        headers=[printable(header) for header in headers],
        rows=[[printable(cell[:CHARACTERS_SHOWN]) for cell in row[: len(headers)]] for row in rows],
        columns={ours: headers[at] for ours, at in (layout.named | layout.by_field).items()},
        missing=layout.missing,
        sheets=sheets,
    )


def _first_objects(path: Path) -> tuple[list[str], list[list[str]]]:
    entries = islice(read_json(path, path.name), ROWS_SHOWN)
    objects = [one[1] for one in entries if not isinstance(one, Rejection) and type(one[1]) is dict]
    headers = list(dict.fromkeys(key for one in objects for key in one))
    return headers, [[cell_text(one.get(key)) for key in headers] for one in objects]
