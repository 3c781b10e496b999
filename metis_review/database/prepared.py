"""Queries that Django compiles once and PostgreSQL plans once, for the reviewer's cycle.

Building and planning a query takes ten times as long as running it, and one question needs dozens.
They are still written with the ORM, from the same querysets that other pages use:

    @prepared
    def _held(actor: Actor, lane: Lane, *, record_id: int) -> QuerySet[Slot]: ...

The function runs once for each set of positional arguments, so it may depend on nothing else.
A keyword argument, or any column of a row that is given as one, becomes a parameter.
"""

from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from functools import lru_cache, wraps
from itertools import groupby
from typing import Any, NamedTuple, ParamSpec, TypeVar

from django.core.exceptions import EmptyResultSet
from django.db import DEFAULT_DB_ALIAS, connection, connections, models
from django.db.models import sql
from django.db.models.query import get_related_populators  # type: ignore[attr-defined]
from more_itertools import chunked
from psycopg.sql import quote

from metis_review.database.statements import execute

P = ParamSpec("P")
Row = TypeVar("Row")

SHAPES_KEPT = 256  # for each function; most have one for each reviewer
ROWS_PER_INSERT = 10
PREPARED_BY_DJANGO = (models.JSONField, models.DateField)  # psycopg takes other values as they are


class Change(NamedTuple):
    """An update of the rows or, with no values, their deletion. Nothing cascades."""

    rows: models.QuerySet[Any]
    values: dict[str, Any] | None = None


def prepared(build: Callable[P, models.QuerySet[Any, Row]]) -> Callable[P, list[Row]]:
    """The rows of a queryset of models, or of tuples."""
    return _once_for_each_shape(build, _reader)


def prepared_change(build: Callable[P, Change | list[Change]]) -> Callable[P, int]:
    """Makes the changes, each to its own table, in one statement. It counts the last one's rows."""
    return _once_for_each_shape(build, _writer)


def insert(*rows: models.Model) -> None:
    """Saves new rows."""
    database = connections[DEFAULT_DB_ALIAS]  # each use of the `connection` proxy looks it up
    for model, alike in groupby(rows, type):
        for some in chunked(alike, ROWS_PER_INSERT):
            fields, statement = _insertion(model, len(some))
            values = [
                field.get_db_prep_save(field.pre_save(row, True), database)
                if isinstance(field, PREPARED_BY_DJANGO)
                else row.__dict__[field.attname]
                for row in some
                for field in fields
            ]
            for row, (pk,) in zip(some, execute(statement, values).rows, strict=True):
                row.pk, row._state.adding, row._state.db = pk, False, DEFAULT_DB_ALIAS


@models.Field.register_lookup
@models.ForeignObject.register_lookup
class OneOf(models.Lookup):  # type: ignore[type-arg]
    """Like `in`, but the list is one parameter, whatever its length."""

    lookup_name = "one_of"
    prepare_rhs = False

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        column, before = self.process_lhs(compiler, connection)
        values, after = self.process_rhs(compiler, connection)
        return f"{column} = ANY({values})", (*before, *after)


class _Parameter(models.Expression):
    def __init__(self, name: str, column: str = "") -> None:
        super().__init__(output_field=models.Field())
        self.name, self.column = name, column

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        return "%s", [self]

    def value(self, given: dict[str, Any]) -> Any:
        return getattr(given[self.name], self.column) if self.column else given[self.name]


Run = Callable[[dict[str, Any]], Any]


def _once_for_each_shape(
    build: Callable[..., Any], compile_: Callable[[Any], Run]
) -> Callable[..., Any]:
    @lru_cache(SHAPES_KEPT)
    def compiled(shape: tuple[Any, ...], kinds: tuple[tuple[str, type], ...]) -> Run:
        return compile_(build(*shape, **{name: _stand_in(name, kind) for name, kind in kinds}))

    @wraps(build)
    def run(*shape: Any, **given: Any) -> Any:
        return compiled(shape, tuple((name, type(value)) for name, value in given.items()))(given)

    return run


def _stand_in(name: str, kind: type) -> Any:
    if not issubclass(kind, models.Model):
        return _Parameter(name)
    columns = (field.attname for field in kind._meta.concrete_fields)
    return kind(**{column: _Parameter(name, column) for column in columns})


def _statement(template: str, values: Sequence[Any]) -> Run:
    """Constants are written into the text, so that the one plan can use a partial index."""
    if any(isinstance(value, datetime) for value in values):
        raise TypeError("A prepared query would keep this time for ever. Pass it by keyword.")
    parameters = [value for value in values if isinstance(value, _Parameter)]
    text = template.replace("%%", "%%%%") % tuple(
        "%s" if isinstance(v, _Parameter) else quote(v, connection.connection).replace("%", "%%")
        for v in values
    )
    return lambda given: execute(text, [parameter.value(given) for parameter in parameters])


def _reader(rows: models.QuerySet[Any, Any]) -> Run:
    compiler: Any = rows.query.get_compiler(connection.alias)
    try:
        run = _statement(*compiler.as_sql())
    except EmptyResultSet:
        return lambda given: []
    converters = compiler.get_converters([column for column, _, _ in compiler.select])
    make: Callable[[Any], Any] = tuple if rows.query.selected else _model_maker(compiler)

    def read(given: dict[str, Any]) -> list[Any]:
        found: Iterable[Any] = run(given).rows
        return list(
            map(make, compiler.apply_converters(found, converters) if converters else found)
        )

    return read


def _model_maker(compiler: Any) -> Callable[[Any], models.Model]:
    model, positions = compiler.klass_info["model"], compiler.klass_info["select_fields"]
    names = [compiler.select[position][0].target.attname for position in positions]
    related = get_related_populators(compiler.klass_info, compiler.select, connection.alias)

    def make(values: Any) -> models.Model:
        row: models.Model = model.from_db(compiler.using, names, [values[at] for at in positions])
        for populator in related:
            populator.populate(values, row)
        for name, position in compiler.annotation_col_map.items():
            setattr(row, name, values[position])
        return row

    return make


def _writer(changes: Change | list[Change]) -> Run:
    parts = [_as_sql(change) for change in (changes if isinstance(changes, list) else [changes])]
    *earlier, last = (template for template, _ in parts)
    named = ", ".join(f"change_{n} AS ({template})" for n, template in enumerate(earlier))
    values = [value for _, given in parts for value in given]
    run = _statement(f"WITH {named} {last}" if earlier else last, values)
    return lambda given: run(given).changed


def _as_sql(change: Change) -> Any:
    query: Any = change.rows.query.chain(sql.UpdateQuery if change.values else sql.DeleteQuery)
    if change.values:
        query.add_update_values(change.values)
    return query.get_compiler(connection.alias).as_sql()


@lru_cache
def _insertion(model: type[models.Model], rows: int) -> tuple[list[Any], str]:
    meta = model._meta
    fields = [f for f in meta.concrete_fields if not (f.primary_key or f.generated)]
    columns = ", ".join(f'"{field.column}"' for field in fields)
    places = ", ".join([f"({', '.join('%s' for _ in fields)})"] * rows)
    return fields, f'INSERT INTO "{meta.db_table}" ({columns}) VALUES {places} RETURNING id'
