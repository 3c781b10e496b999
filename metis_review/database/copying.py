"""Many rows at once, without the cost of a model instance for each."""

import json
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from django.db import connection
from django.db.models import Model


def blank_row(model: type[Model]) -> dict[str, Any]:
    """Every column but the id, at its default."""
    fields = (field for field in model._meta.concrete_fields if not field.primary_key)
    return {field.attname: field.get_default() for field in fields}


def copy_in(model: type[Model], rows: Sequence[Mapping[str, Any]]) -> list[int]:
    """Gives the new ids, in order. Each row has the keys of `blank_row`, in its order.

    COPY cannot write to a table under row-level security, so the rows pass through a temporary
    one. That belongs to the role that made it, so use one role for the whole transaction.
    """
    if not rows:
        return []
    table, columns = model._meta.db_table, ", ".join(rows[0])
    with connection.cursor() as cursor:
        cursor.execute(
            f"CREATE TEMPORARY TABLE IF NOT EXISTS new_{table} ON COMMIT DROP AS "
            f"SELECT 0 AS place, {columns} FROM {table} WITH NO DATA; TRUNCATE new_{table}"
        )
        cursor.execute(f"SELECT * FROM new_{table}")
        types = [column.type_code for column in cursor.description]
        with cursor.copy(f"COPY new_{table} FROM STDIN (FORMAT BINARY)") as copy:
            copy.set_types(types)
            for place, row in enumerate(rows):
                copy.write_row((place, *row.values()))
        cursor.execute(
            f"WITH added AS (INSERT INTO {table} ({columns}) SELECT {columns} FROM new_{table} "
            "ORDER BY place RETURNING id) SELECT array_agg(id ORDER BY id) FROM added"
        )
        ids: list[int] = cursor.fetchone()[0]
    return ids


def ids_with_keys(
    model: type[Model], project_id: int, keys: Collection[str], column: str = "key"
) -> list[int]:
    """One index probe for each key.

    The planner has no statistics on rows that this transaction added. Told the project, it takes
    that for empty and reads all of it for each key. So the project is hidden in a subquery.
    """
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT id FROM json_array_elements_text(%s) AS wanted, LATERAL "
            f"(SELECT id FROM {model._meta.db_table} "
            f"WHERE project_id = (SELECT %s::bigint) AND {column} = wanted OFFSET 0) AS found",
            [json.dumps(list(keys)), project_id],
        )
        return [row_id for (row_id,) in cursor.fetchall()]
