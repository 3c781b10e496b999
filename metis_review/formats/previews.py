"""What a set of files holds, for the screen on which its columns and matters are chosen."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path

import pydantic

from metis_review.errors import BadInputError
from metis_review.formats import limits
from metis_review.formats.folders import Member
from metis_review.formats.json_lines import count_json, read_json
from metis_review.formats.kinds import ROWS, Kind
from metis_review.formats.lines import Rejection
from metis_review.formats.problems import cause_of, printable
from metis_review.formats.reading import opened
from metis_review.formats.tables.columns import Wanted
from metis_review.formats.tables.entries import tables_in
from metis_review.formats.tables.headers import plain
from metis_review.formats.writing import cell_text
from pipeline.rubric import Field

ROWS_SHOWN = 5
CHARACTERS_SHOWN = 120
MOST_COLUMNS = 1000
MOST_NAMED = 100


class Preview(pydantic.BaseModel):
    headers: list[str]
    rows: list[list[str]]
    lengths: list[int]  # of each column's longest cell among those rows
    columns: dict[str, str]  # what was recognised, as `read_lines` takes it
    sheets: list[str]  # a workbook's, the one shown first
    is_json: bool
    lines: int  # about how many the whole file gives


class Survey(pydantic.BaseModel):
    documents: dict[str, int] = {}  # by the name of their kind
    first_documents: list[str] = []
    subfolders: int = 0
    tables: int = 0
    table: Preview | None = None  # the first
    lines: int = 0  # about how many all the files give
    unreadable: list[Rejection] = []  # the first of them
    unreadable_count: int = 0


def survey(members: Iterable[Member], wanted: Wanted, sheet: str = "") -> Survey:
    """Documents are only recognised, not read: that can take hours."""
    found, kinds, subfolders = Survey(), Counter[str](), set()
    for member in members:
        try:
            path, kind = opened(member, wanted)
            if kind in ROWS:
                table = preview(path, kind, wanted, sheet)
                found.table = found.table or table
                found.tables += 1
                found.lines += table.lines
                continue
            limits.check_size(path.stat().st_size)
        except (BadInputError, OSError) as error:
            found.unreadable_count += 1
            if len(found.unreadable) < MOST_NAMED:
                found.unreadable.append(Rejection(printable(member.name), cause_of(error)))
            continue
        kinds[kind.name] += 1
        subfolders.update(member.name.split("/")[:-1][:1])
        if len(found.first_documents) < ROWS_SHOWN:
            found.first_documents.append(printable(member.name))
    found.documents, found.subfolders = dict(kinds), len(subfolders)
    found.lines += kinds.total()
    return found


def preview(path: Path, kind: Kind, wanted: Wanted, sheet: str = "") -> Preview:
    sheets = []
    if kind == Kind.JSON:
        (headers, rows), count = _first_objects(path), count_json(path)
    else:
        table, *_ = tables = tables_in(path, kind, wanted, sheet)
        sheets = [each.sheet for each in tables if each.sheet]
        headers, count = table.headers, sum(1 for _ in table.rows())
        rows = [[*row.cells, *[""] * len(headers)] for row in islice(table.rows(), ROWS_SHOWN)]
    if not rows:
        raise BadInputError("it has no rows below its header; choose another file")
    if len(headers) > MOST_COLUMNS:
        raise BadInputError(f"it has more than {MOST_COLUMNS:,} columns; remove those not needed")
    headers = [printable(header) for header in headers]
    layout = wanted.layout(headers)
    return Preview(
        headers=headers,
        rows=[[printable(cell[:CHARACTERS_SHOWN]) for cell in row[: len(headers)]] for row in rows],
        lengths=[max(len(row[at]) for row in rows) for at in range(len(headers))],
        columns={ours: headers[at] for ours, at in (layout.named | layout.by_field).items()},
        sheets=sheets,
        is_json=kind == Kind.JSON,
        lines=count * max(1, len(layout.by_field)),
    )


def guess_columns(table: Preview, fields: Sequence[Field]) -> dict[str, str]:
    """For answers under headers that were not recognised: what the first rows suggest."""
    cells = zip(table.headers, zip(*table.rows, strict=True), strict=True)
    free = {header: set(map(plain, column)) for header, column in cells}
    free = {header: held for header, held in free.items() if header not in table.columns.values()}

    def holding(words: Iterable[str]) -> str | None:
        known = set(map(plain, words))
        return next((header for header, held in free.items() if held <= known), None)

    guessed = {"field": holding(name for field in fields for name in (field.id, field.name))}
    if guessed["field"] or "field" in table.columns:
        guessed["label"] = holding(label for field in fields for label in field.labels)
    guessed["record"] = next((each for each in free if each not in guessed.values()), None)
    return {
        name: header for name, header in guessed.items() if header and name not in table.columns
    }


def _first_objects(path: Path) -> tuple[list[str], list[list[str]]]:
    entries = list(islice(read_json(path, ""), ROWS_SHOWN))
    objects = [one[1] for one in entries if not isinstance(one, Rejection) and type(one[1]) is dict]
    if not objects:
        reasons = (one.reason for one in entries if isinstance(one, Rejection))
        raise BadInputError(next(reasons, "it holds no JSON objects; write one object a line"))
    headers = list(dict.fromkeys(key for one in objects for key in one))
    return headers, [[cell_text(one.get(key)) for key in headers] for one in objects]
