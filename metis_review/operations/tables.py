"""Copying every table out of PostgreSQL and back in, as the owner, from whom no row is hidden.

COPY needs no program that matches the server's version, and no right beyond owning the tables.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import IO, Any

import psycopg
from django.db import connections, transaction
from psycopg.sql import SQL, Composed, Identifier

from metis_review.errors import BadInputError
from metis_review.work.models import Heartbeat

Cursor = psycopg.Cursor[Any]
Tables = dict[str, list[str]]  # each one's columns

CHUNK = 2**20
# Nobody is signed in to a restored installation, and its workers are its own.
SESSIONS = ["django_session", "usersessions_usersession"]
NOT_COPIED = ["django_migrations", *SESSIONS, Heartbeat._meta.db_table]


@contextmanager
def as_owner(isolation: str = "READ COMMITTED") -> Iterator[Cursor]:
    with transaction.atomic(using="owner"), connections["owner"].cursor() as cursor:
        cursor.execute(f"SET TRANSACTION ISOLATION LEVEL {isolation}")
        cursor.execute("SET LOCAL row_security = off")  # fail, where a policy would leave rows out
        cursor.execute(
            "SELECT pg_has_role(relowner, 'USAGE') FROM pg_class WHERE relname = 'ledger_entry'"
        )
        if not cursor.fetchone()[0]:
            raise BadInputError("This needs the tables' owner. Set DATABASE_OWNER_URL.")
        yield cursor.cursor


def tables(cursor: Cursor) -> Tables:
    cursor.execute(
        """
        SELECT relname, array_agg(attname::text ORDER BY attname)
        FROM pg_class JOIN pg_attribute ON attrelid = pg_class.oid
        WHERE relnamespace = current_schema()::regnamespace AND relkind = 'r'
          AND attnum > 0 AND NOT attisdropped AND attgenerated = '' AND relname <> ALL(%s)
        GROUP BY relname ORDER BY relname
        """,
        [NOT_COPIED],
    )
    return dict(cursor.fetchall())


def migrations(cursor: Cursor) -> list[str]:
    cursor.execute("SELECT app || '.' || name FROM django_migrations")
    return sorted(name for (name,) in cursor)


def sequences(cursor: Cursor) -> dict[str, int]:
    cursor.execute(
        "SELECT sequencename, last_value FROM pg_sequences WHERE schemaname = current_schema() "
        "AND last_value IS NOT NULL AND sequencename <> 'django_migrations_id_seq'"
    )
    return dict(cursor.fetchall())


def set_sequences(cursor: Cursor, values: dict[str, int]) -> None:
    cursor.executemany("SELECT setval(quote_ident(%s), %s)", list(values.items()))


def copy_out(cursor: Cursor, table: str, columns: list[str], target: IO[bytes]) -> int:
    with cursor.copy(_copy(table, columns, "TO STDOUT")) as rows:
        target.writelines(rows)
    return cursor.rowcount


def copy_in(cursor: Cursor, table: str, columns: list[str], source: IO[bytes]) -> None:
    with cursor.copy(_copy(table, columns, "FROM STDIN")) as rows:
        while chunk := source.read(CHUNK):
            rows.write(chunk)


@contextmanager
def without_triggers(cursor: Cursor, names: Tables) -> Iterator[None]:
    """Nobody else can write meanwhile. Foreign keys are still checked, at the end."""
    for_each(cursor, "ALTER TABLE {} DISABLE TRIGGER USER", names)
    yield
    for_each(cursor, "ANALYZE {}", names)
    cursor.execute("SET CONSTRAINTS ALL IMMEDIATE")
    for_each(cursor, "ALTER TABLE {} ENABLE TRIGGER USER", names)


def for_each(cursor: Cursor, statement: str, names: Iterable[str]) -> None:
    cursor.execute(SQL(";").join(SQL(statement).format(Identifier(name)) for name in names))


def _copy(table: str, columns: list[str], direction: str) -> Composed:
    listed = SQL(", ").join(map(Identifier, columns))
    return SQL("COPY {} ({}) {}").format(Identifier(table), listed, SQL(direction))
