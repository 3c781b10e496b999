"""The kinds of export, who may take each, and how one is served: by the page or as a file."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass

from metis_review.accounts import readings
from metis_review.accounts.actor import Actor
from metis_review.formats.writing import Format, write
from metis_review.reports import export_rows
from metis_review.reports.export_rows import Row, Rows, Selection, Window
from metis_review.rules.authority import Action

FIRST_PAGE = 50  # small, so that a download starts at once


@dataclass(frozen=True)
class Export:
    about: str
    needs: Action
    read: Callable[[Actor, Selection, Window], Rows]
    columns: tuple[str, ...]
    by_candidate: bool = False
    largest_page: int = 2000
    fitting: Callable[[Actor, Selection, Window], int] | None = None  # where rows may be long


CASE = ("record", "field")
EXPORTS = {
    "gold": Export(
        "The label in force for each case, with its evidence and its source.",
        Action.READ_DECISIONS,
        export_rows.gold,
        (
            *(*CASE, "label", *export_rows.GOLD, "version", "rubric_version", "source"),
            *("kind", "abstention_acceptable", "imported"),
        ),
    ),
    "decisions": Export(
        "Every settled question, with the judgments behind it.",
        Action.READ_DECISIONS,
        export_rows.decisions,
        (*CASE, "label", *export_rows.DECISION, "rubric_version", "judgments"),
    ),
    "outputs": Export(
        "Each candidate's answers, with evidence and trajectory.",
        Action.READ_RESULTS,
        export_rows.outputs,
        (*CASE, "candidate", *export_rows.OUTPUT),
        by_candidate=True,
        largest_page=1000,
    ),
    "ratings": Export(
        "What automatic judges said of those answers.",
        Action.READ_RESULTS,
        export_rows.ratings,
        (*CASE, "candidate", "repeat", "judge", *export_rows.RATING),
        by_candidate=True,
    ),
    "signals": Export(
        "Each reason to doubt an answer.",
        Action.READ_RESULTS,
        export_rows.signals,
        (*CASE, "candidate", *export_rows.SIGNAL),
        by_candidate=True,
    ),
    "questions": Export(
        "What people were asked, and what is still open.",
        Action.READ_RESULTS,
        export_rows.questions,
        (*CASE, *export_rows.QUESTION, "required"),
    ),
    "records": Export(
        "The full text of each record, with its matter.",
        Action.READ_RECORDS,
        export_rows.records,
        ("id", "matter", *export_rows.RECORD),
        fitting=export_rows.records_fitting,
    ),
    "variants": Export(
        "Synthetic records, with the real ones that they come from.",
        Action.READ_RECORDS,
        export_rows.variants,
        ("id", "text", "parents", "root", "contract", *export_rows.VARIANT),
        fitting=export_rows.variants_fitting,
    ),
    "ledger": Export(
        "Who did what, in order, with the hashes that chain it.",
        Action.READ_LEDGER,
        export_rows.ledger,
        (*export_rows.ENTRY, "hash"),
    ),
}


def _page_of(
    actor: Actor, kind: str, selection: Selection, window: Window
) -> tuple[list[Row], int | None]:
    """Some rows, and the position after which more may follow."""
    actor.require(EXPORTS[kind].needs)
    size = min(window.size, EXPORTS[kind].largest_page)
    if fitting := EXPORTS[kind].fitting:
        size = fitting(actor, selection, Window(window.after, size))
    with readings.logged(actor, f"export of {kind}"):
        rows = EXPORTS[kind].read(actor, selection, Window(window.after, size))
    return list(rows.values()), max(rows) if len(rows) == size else None


def json_page(
    actor: Actor, kind: str, selection: Selection, window: Window
) -> tuple[list[Row], int | None]:
    rows, after = _page_of(actor, kind, selection, window)
    return [_flattened(row, EXPORTS[kind].columns) for row in rows], after


def export(actor: Actor, kind: str, selection: Selection) -> Iterator[Row]:
    """Every row, as JSON Lines holds it."""
    columns = frozenset(EXPORTS[kind].columns)
    return (_flattened(row, columns) for row in _every_row(actor, kind, selection))


def export_file(actor: Actor, kind: str, selection: Selection, form: Format) -> Iterator[bytes]:
    """Refuses before the first byte, while a refusal can still be told."""
    actor.require(EXPORTS[kind].needs)
    rows = export if form == "jsonl" else _every_row
    return write(rows(actor, kind, selection), EXPORTS[kind].columns, form)


def _every_row(actor: Actor, kind: str, selection: Selection) -> Iterator[Row]:
    rows, after = _page_of(actor, kind, selection, Window(0, FIRST_PAGE))
    yield from rows
    while after is not None:
        rows, after = _page_of(actor, kind, selection, Window(after, EXPORTS[kind].largest_page))
        yield from rows


def _flattened(row: Row, columns: Collection[str]) -> Row:
    """Imported keys that we did not know go back beside our own, if they can be read from there."""
    for key, value in row.pop("metadata", {}).items():
        if key in columns or value in (None, ""):
            row.setdefault("metadata", {})[key] = value
        else:
            row[key] = value
    return row
