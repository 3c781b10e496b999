"""The one way in for every importable file."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from metis_review.errors import BadInputError
from metis_review.formats import limits
from metis_review.formats.folders import Member, files_in_folder, files_in_zip
from metis_review.formats.json_lines import opening_of, read_json
from metis_review.formats.kinds import HEAD_BYTES, ROWS, Kind, kind_of
from metis_review.formats.lines import L, OnScan, RecordLine, Rejection, validated
from metis_review.formats.objects import from_object
from metis_review.formats.problems import cause_of, naming, printable
from metis_review.formats.tables.columns import Wanted
from metis_review.formats.tables.entries import read_table, tables_in
from metis_review.formats.tools.reading import tool_of
from pipeline.rubric import Field

AnyLines = Iterator[tuple[str, Any] | Rejection]


def read_lines(
    path: Path,
    line_type: type[L],
    *,
    name: str = "",
    columns: Mapping[str, str] | None = None,
    fields: Sequence[Field] = (),
    sheet: str = "",
) -> Iterator[tuple[str, L] | Rejection]:
    """Each line with its place, or why it is none. BadInputError if the whole file is unusable.

    `name` is the file's name as its user knows it, where it was stored under another. `columns`
    maps our names and field ids to the file's headers, or to "" for none. With the rubric's
    `fields`, a table may hold a column of labels for each.
    """
    name = name or path.name or path.resolve().name
    wanted = Wanted(line_type, columns or {}, fields)
    with naming(name):
        kind = kind_at(path, name, wanted)
        if kind is None or kind == Kind.ZIP:
            members = files_in_zip(path, name) if kind else files_in_folder(path)
            yield from _counted(_read_members(members, wanted))
        else:
            yield from _counted(_read_file(path, name, kind, wanted, sheet))


def read_members(
    members: Iterable[Member], name: str, wanted: Wanted, sheet: str, on_scan: OnScan
) -> AnyLines:
    """The same for files that are fetched one by one, and together bear this name."""
    with naming(name):
        yield from _counted(_read_members(members, wanted, sheet, on_scan))


def opened(member: Member, wanted: Wanted) -> tuple[Path, Kind]:
    path = member.fetch()
    kind = kind_at(path, member.name, wanted)
    if kind is None or kind == Kind.ZIP:
        raise BadInputError("it is a zip among other files; unpack it, or import it alone")
    return path, kind


def _counted(lines: AnyLines) -> AnyLines:
    count = 0
    for count, line in enumerate(lines, 1):
        if count > limits.LINES:
            raise BadInputError(f"it has more than {limits.LINES:,} lines; split it")
        yield line
    if not count:
        raise BadInputError("it holds nothing to import; choose another file")


def kind_at(path: Path, name: str, wanted: Wanted) -> Kind | None:
    """None for a folder."""
    if tool := tool_of(path):
        raise BadInputError(
            f"it is from {tool}; import it as other tools' results (`metis import results`)"
        )
    kind = None
    if not path.is_dir():
        if path.exists() and not path.is_file():
            raise BadInputError("it is no ordinary file; save it to a file first")
        with path.open("rb") as file:
            kind = kind_of(name, file.read(HEAD_BYTES))
    if kind == Kind.TEXT:
        kind = _kind_of_text(path, wanted)
    if kind not in ROWS and wanted.line_type is not RecordLine:
        raise BadInputError("only records are read from it; use one JSON Lines, CSV or Excel file")
    return kind


def _kind_of_text(path: Path, wanted: Wanted) -> Kind:
    """Excel saves tables as .txt too."""
    opening = opening_of(path)
    if opening.startswith(('{"', '[{"')):
        return Kind.JSON
    if wanted.line_type is not RecordLine:
        return Kind.DELIMITED
    with suppress(BadInputError):
        [table] = tables_in(path, Kind.DELIMITED, wanted)
        if not wanted.layout(table.headers).missing:
            return Kind.DELIMITED
    return Kind.TEXT


def _read_members(
    members: Iterable[Member], wanted: Wanted, sheet: str = "", on_scan: OnScan = None
) -> AnyLines:
    for member in members:
        try:
            path, kind = opened(member, wanted)
            yield from _read_file(path, member.name, kind, wanted, sheet, on_scan)
        except (BadInputError, OSError) as error:
            yield Rejection(printable(member.name), cause_of(error))


def _read_file(
    path: Path, name: str, kind: Kind, wanted: Wanted, sheet: str, on_scan: OnScan = None
) -> AnyLines:
    if kind not in ROWS:
        from metis_review.formats.documents.records import read_document

        limits.check_size(path.stat().st_size)
        yield from read_document(name, kind, path.read_bytes(), on_scan)
        return
    name = printable(name)
    is_json = kind == Kind.JSON
    for entry in read_json(path, name) if is_json else read_table(path, name, kind, wanted, sheet):
        if isinstance(entry, Rejection):
            yield entry
            continue
        where, values = entry
        if not is_json:
            yield validated(where, values, wanted.line_type)
        elif wanted.columns and isinstance(values, dict):
            yield validated(where, _renamed(values, wanted.columns), wanted.line_type)
        else:
            yield from_object(where, values, wanted.line_type)


def _renamed(values: dict[str, Any], columns: Mapping[str, str]) -> dict[str, Any]:
    kept = {
        f"{key} (as given)" if key in columns else key: value
        for key, value in values.items()
        if key not in columns.values()
    }
    return kept | {ours: values.get(theirs) for ours, theirs in columns.items() if theirs}
