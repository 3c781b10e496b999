"""What a purge leaves in a column. Applied twice, each gives the same as once."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.db.models import Model

from metis_review.records.models import PURGED
from pipeline.rubric import Rubric


@dataclass(frozen=True)
class Cell:
    row: Model
    column: str
    rubrics: list[Rubric]  # every version that the project has had

    @property
    def value(self) -> Any:
        return getattr(self.row, self.column)


Eraser = Callable[[Cell], Any]


def blank(cell: Cell) -> Any:
    field: Any = cell.row._meta.get_field(cell.column)
    if field.null or field.has_default() or isinstance(cell.value, str):
        return field.get_default()
    return type(cell.value)()


def notice(cell: Cell) -> str:
    """Where a reader would wonder at a gap, or a constraint wants words."""
    return PURGED if cell.value else ""


def numbered(cell: Cell) -> str:
    return f"purged-{cell.row.pk}"


def unless_a_label(cell: Cell) -> str | list[str]:
    """A rubric's own label says nothing of the record. A name, a date or a sentence does."""
    case: Any = cell.row
    asked = getattr(case, "fields", None) or [case.field]
    fields = [field for rubric in cell.rubrics for field in rubric.fields if field.id in asked]

    def erased(answer: str) -> str:
        is_label = any(
            answer == field.abstention or (field.has_labels and field.is_valid(answer))
            for field in fields
        )
        return answer if is_label or not answer else PURGED

    return erased(cell.value) if isinstance(cell.value, str) else list(map(erased, cell.value))


def without_details(cell: Cell) -> list[dict[str, Any]]:
    return [check | {"detail": ""} for check in cell.value]


def without_words(cell: Cell) -> dict[str, Any]:
    """Of a case's clues. Their labels are only kinds of answer."""
    quoting = ("cited", "reason")
    return {name: clue for name, clue in cell.value.items() if name not in quoting}
