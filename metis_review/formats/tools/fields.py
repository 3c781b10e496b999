"""Which of a rubric's fields and labels another tool's answers stand for."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

from more_itertools import duplicates_everseen

from metis_review.errors import BadInputError
from metis_review.formats.problems import quoted
from metis_review.formats.tables.headers import plain
from metis_review.formats.tools.results import Reply, Results, as_text
from metis_review.formats.tools.shapes import decoded
from pipeline.rubric import STEP_SEPARATOR, Field, FieldType, Rubric

FENCE = re.compile(r"\A\s*```(?:json)?|```\s*\Z")
LISTED = 20
MOST_COLUMNS = 100
REPLY = "reply"
TOOLS_CALLED = "tools"


@dataclass(frozen=True)
class Fit:
    """By column: its field's id, and the rubric's label for each value that is worded otherwise."""

    fields: Mapping[str, str] = field(default_factory=dict)
    labels: Mapping[str, Mapping[str, str]] = field(default_factory=dict)

    @classmethod
    def written_as(cls, fields: Iterable[str], labels: Iterable[str]) -> Self:
        by_column: dict[str, dict[str, str]] = {}
        for each in labels:
            column, value, label = _parts(each, r"([^:]+):(.+)=(.+)", "COLUMN:VALUE=LABEL")
            by_column.setdefault(column, {})[value] = label
        pairs = (_parts(each, r"(.+)=(.+)", "COLUMN=FIELD") for each in fields)
        return cls({pair[0]: pair[1] for pair in pairs}, by_column)

    def label(self, column: str, value: str) -> str:
        return self.labels.get(column, {}).get(value.strip(), value)


Columns = dict[str, Counter[str]]  # each kind of answer in a file, with its values


def columns_in(results: Results) -> Columns:
    columns: Columns = {}
    for column, value in _values(results):
        if value.strip() and (column in columns or len(columns) < MOST_COLUMNS):
            columns.setdefault(column, Counter())[value.strip()] += 1
    if any(task.replies for task in results.tasks):
        columns.setdefault(REPLY, Counter())  # a file of nothing but errors has it too
    return columns


def parts_of(reply: Reply) -> dict[str, str]:
    """By column: the whole reply, the tools that it called, and its keys if it is JSON."""
    given: Any = decoded(FENCE.sub("", reply.text))
    keys = {f"{REPLY}.{k}": as_text(v) for k, v in given.items()} if isinstance(given, dict) else {}
    tools = STEP_SEPARATOR.join(step.name for step in reply.steps if step.kind == "tool")
    return {REPLY: reply.text, TOOLS_CALLED: tools, **keys}


def guess(rubric: Rubric, columns: Columns) -> dict[str, str]:
    """Columns that bear a field's name; or else the only column and field that can belong."""
    ids = {plain(f.name): f.id for f in rubric.fields} | {plain(f.id): f.id for f in rubric.fields}
    names = {column: plain(column.removeprefix(f"{REPLY}.")) for column in columns}
    if named := {ids[name]: column for column, name in names.items() if name in ids}:
        return {column: field_id for field_id, column in named.items()}
    whole = [each for each in rubric.fields if each.type == FieldType.ANSWER]
    if REPLY in columns and len(whole) == 1:
        return {REPLY: whole[0].id}
    only, *others = rubric.fields
    fitting = [column for column, values in columns.items() if any(map(only.is_valid, values))]
    return {fitting[0]: only.id} if len(fitting) == 1 and not others else {}


def fields_by_column(rubric: Rubric, columns: Columns, fit: Fit) -> dict[str, Field]:
    chosen = fit.fields or guess(rubric, columns)
    fields = {each.id: each for each in rubric.fields}
    offer = f"The file's columns: {_listed([*columns])}. The fields: {_listed([*fields])}."
    if columns and not chosen:
        raise BadInputError(f"Say which field of the rubric the file's answers are for. {offer}")
    for column in (*chosen, *fit.labels):
        if column not in columns:
            raise BadInputError(f"The file has no column {quoted(column)}. {offer}")
    for field_id in chosen.values():
        if field_id not in fields:
            raise BadInputError(f"The rubric has no field {quoted(field_id)}. {offer}")
    for field_id in duplicates_everseen(chosen.values()):
        raise BadInputError(f"Two columns are for the field “{field_id}”. Choose one.")
    for column, labels in fit.labels.items():
        for label in labels.values():
            if column in chosen and not fields[chosen[column]].is_valid(label):
                raise BadInputError(f"{quoted(label)} is no label of “{chosen[column]}”.")
    return {column: fields[field_id] for column, field_id in chosen.items()}


def _values(results: Results) -> Iterator[tuple[str, str]]:
    for task in results.tasks:
        for mark in (*task.labels, *task.predictions):
            yield from ((mark.control, value) for value in mark.values)
        for reply in task.replies:
            yield from parts_of(reply).items()


def _parts(given: str, pattern: str, form: str) -> list[str]:
    if match := re.fullmatch(pattern, given):
        return [part.strip() for part in match.groups()]
    raise BadInputError(f"Write {quoted(given)} as {form}.")


def _listed(names: Sequence[str]) -> str:
    return ", ".join(names[:LISTED]) + ("…" if names[LISTED:] else "")
