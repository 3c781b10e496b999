"""Evidence that no entry vouches for, which someone must have put straight into the database."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from django.apps import apps
from django.db import connection
from django.db.models import Aggregate, Field, Model, QuerySet
from psycopg.types.multirange import Multirange
from psycopg.types.range import Range

from metis_review.ledger.models import Attested, Entry


class Runs(Aggregate):
    template = "range_agg(numrange(%(expressions)s, %(expressions)s::numeric + 1))"
    output_field: "Field[Any, Any]" = Field()


class Unvouched:
    """Make it before reading the entries.

    A row is committed with its entry, so whatever is noted here has one by then.
    """

    def __init__(self, project_id: int | None) -> None:
        self._stored = {
            model: _rows(model, project_id).aggregate(ids=Runs("id"))["ids"]
            for model in apps.get_models()
            if issubclass(model, Attested)
        }
        self._vouched: dict[str, list[list[int]]] = defaultdict(list)

    def strike_off(self, entry: Entry) -> None:
        for part in entry.covers:
            runs = self._vouched[part["table"]]
            for first, last in part["ids"]:
                if runs and runs[-1][1] == first:
                    runs[-1][1] = last + 1
                else:
                    runs.append([first, last + 1])

    def problems(self) -> Iterator[str]:
        for model, stored in self._stored.items():
            if left := stored and _without(stored, self._vouched[model._meta.label_lower]):
                count = sum(run.upper - run.lower for run in left)
                yield (
                    f"No entry vouches for {count:,} of the rows in {model._meta.db_table}, so "
                    f"they were added behind the ledger's back. The first has id {left[0].lower}."
                )


def _rows(model: type[Model], project_id: int | None) -> QuerySet[Any]:
    rows = model._default_manager.all()
    return rows if project_id is None else rows.filter(**{_path_to_project(model): project_id})


def _path_to_project(model: type[Model]) -> str:
    fields = model._meta.concrete_fields
    if any(field.attname == "project_id" for field in fields):
        return "project_id"
    parent = next(field for field in fields if field.is_relation and not field.null)
    return f"{parent.name}__project_id"


def _without(ids: Multirange[Any], runs: list[list[int]]) -> Any:
    both: list[Any] = [ids, Multirange(Range(first, end) for first, end in runs)]
    with connection.cursor() as cursor:
        cursor.execute("SELECT %s::nummultirange - %s::nummultirange", both)
        return cursor.fetchone()[0]
