"""Clearing PostgreSQL's files of what purges erased: old row versions, statistics and its log."""

import time
from collections.abc import Callable
from typing import Any

import psycopg
from django.db import connections

from metis_review.errors import BadInputError
from metis_review.operations import tables
from metis_review.retention.purging import note_scrubbed, unscrubbed

PATIENCE_SECONDS = 60
BUSY = (
    "Something has kept the database busy for a minute: a backup, an import or a verification, "
    "perhaps. Run this again when it has ended."
)


def scrub(superuser: psycopg.Connection[Any] | None, progress: Callable[[str], None]) -> int:
    """Gives the number of purged matters that it cleared. Only a superuser reaches the log."""
    with tables.as_owner() as cursor:
        names = tables.tables(cursor)
    matter_ids = unscrubbed()  # first, as a purge that ends later may leave more behind
    with connections["owner"].cursor() as wrapper:
        cursor = wrapper.cursor
        cursor.execute(f"SET lock_timeout = '{PATIENCE_SECONDS}s'")
        try:
            _wait_for_older_transactions(cursor)
            for number, name in enumerate(names, start=1):
                progress(f"Rewriting table {number} of {len(names)}")
                tables.for_each(cursor, "VACUUM FULL {}", [name])
                tables.for_each(cursor, "VACUUM ANALYZE {}", [name])
            _rewrite_statistics(cursor)
        except psycopg.errors.LockNotAvailable:
            raise BadInputError(BUSY) from None
    if superuser:
        progress("Overwriting the write-ahead log")
        _overwrite_log(superuser)
    note_scrubbed(matter_ids)
    return len(matter_ids)


def _wait_for_older_transactions(cursor: tables.Cursor) -> None:
    """A rewrite would keep every old row that one of them can still see."""
    ((now,),) = cursor.execute("SELECT pg_current_xact_id()::text")
    deadline = time.monotonic() + PATIENCE_SECONDS
    while cursor.execute(
        """
        SELECT FROM pg_stat_activity
        WHERE datname = current_database() AND usesysid IS NOT NULL
          AND greatest(age(backend_xmin), age(backend_xid)) >= age(%s::xid8::xid)
        """,
        [now],
    ).rowcount:
        if time.monotonic() > deadline:
            raise BadInputError(BUSY)
        time.sleep(0.1)


def _rewrite_statistics(cursor: tables.Cursor) -> None:
    """They quote sampled values, and ANALYZE leaves those of an empty table as they were."""
    cursor.execute(
        """
        SELECT pg_clear_attribute_stats(schemaname, tablename, attname, inherited)
        FROM pg_stats JOIN pg_class ON relname = tablename
        WHERE schemaname = current_schema() AND relnamespace = current_schema()::regnamespace
          AND reltuples <= 0
        """
    )
    _wait_for_older_transactions(cursor)
    cursor.execute("VACUUM FULL pg_statistic")


def _overwrite_log(superuser: psycopg.Connection[Any]) -> None:
    """PostgreSQL renames its old log files for reuse. Leaving one early fills it with zeros."""

    def next_file() -> None:
        superuser.execute("SELECT pg_create_restore_point('scrub'), pg_switch_wal()")

    next_file()
    superuser.execute("CHECKPOINT")
    for _ in superuser.execute("SELECT name FROM pg_ls_waldir()").fetchall():
        next_file()
