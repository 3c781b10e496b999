"""Decides which of a table's columns holds what."""

import difflib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from metis_review.errors import BadInputError
from metis_review.formats.lines import LabelLine, Line, OutputLine
from metis_review.formats.problems import quoted
from metis_review.formats.tables.headers import plain
from pipeline.rubric import Field

OTHER_NAMES = {"record": ("record id", "id"), "id": ("record id",), "field": ("field id",)}
HEADERS_SHOWN = 12


@dataclass(frozen=True)
class Layout:
    """Column positions."""

    named: dict[str, int]
    by_field: dict[str, int]  # where each field's labels have a column of their own
    missing: list[str]


@dataclass(frozen=True)
class Wanted:
    """What the caller wants from a table."""

    line_type: type[Line]
    columns: Mapping[str, str]  # our name, or a field's id, to their header or to "" for none
    fields: Sequence[Field]

    @cached_property
    def known(self) -> set[str]:
        chosen = filter(None, self.columns.values())
        names = [*self.line_type.model_fields, *chosen, "id", "record id"]
        return {*map(plain, names), *self.field_ids}

    @cached_property
    def field_ids(self) -> dict[str, str]:
        """By each plain spelling of an id or title that only one field has."""
        ids: dict[str, set[str]] = {}
        for field in self.fields:
            for name in (field.id, field.name):
                ids.setdefault(plain(name), set()).add(field.id)
        return {name: found.pop() for name, found in ids.items() if len(found) == 1}

    def layout(self, headers: Sequence[str]) -> Layout:
        ours = self.line_type.model_fields
        takes_labels = self.line_type in (LabelLine, OutputLine)
        named = self._find({name: OTHER_NAMES.get(name, ()) for name in ours}, headers)
        by_field = {}
        if takes_labels and "field" not in named:
            by_field = self._find({field.id: (field.name,) for field in self.fields}, headers)
        missing = [name for name, info in ours.items() if info.is_required() and name not in named]
        if by_field:
            named = {name: at for name, at in named.items() if at not in by_field.values()}
            missing.remove("field")
        elif takes_labels and not named.keys() & {"label", "allowed", "outcome"}:
            missing.append("label")
        found = named | by_field
        missing += [header for name, header in self.columns.items() if header and name not in found]
        return Layout(named, by_field, missing)

    def check(self, layout: Layout, headers: Sequence[str]) -> None:
        if layout.missing:
            shown = ", ".join(map(quoted, headers[:HEADERS_SHOWN])) or "none"
            raise BadInputError(
                f"there is no column {' or '.join(map(quoted, layout.missing))} (the headers are "
                f"{shown}); add or rename the header, or choose the column when you import"
            )
        used = {*layout.named.values(), *layout.by_field.values()}
        spellings = [plain(header) for header in headers]
        for at in used:
            if spellings.count(spellings[at]) > 1 and not self._told_apart(at, headers):
                raise BadInputError(f"two columns are headed {quoted(headers[at])}; rename one")
        # A misspelt field would lose its whole column of labels.
        unmatched = [name for name, one in self.field_ids.items() if one not in layout.by_field]
        for at, spelling in enumerate(spellings if layout.by_field and not self.columns else ()):
            if at not in used and (near := difflib.get_close_matches(spelling, unmatched, 1, 0.8)):
                raise BadInputError(
                    f"the column {quoted(headers[at])} is no field of the rubric; rename it, to "
                    f"{quoted(self.field_ids[near[0]])} if you mean that"
                )

    def _told_apart(self, at: int, headers: Sequence[str]) -> bool:
        exact = [*self.columns.values(), *(field.id for field in self.fields)]
        return headers[at] in exact and headers.count(headers[at]) == 1

    def _find(self, names: Mapping[str, Sequence[str]], headers: Sequence[str]) -> dict[str, int]:
        exact = {header: at for at, header in enumerate(headers)}
        loose = {plain(header): at for at, header in enumerate(headers)}
        chosen = {exact.get(one, loose.get(plain(one))) for one in self.columns.values()}
        found = {}
        for name, others in names.items():
            for spelling in [self.columns[name]] if name in self.columns else [name, *others]:
                at = exact.get(spelling, loose.get(plain(spelling)))
                if at is not None and (name in self.columns or at not in chosen):
                    found[name] = at
                    break
        return found
