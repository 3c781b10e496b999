"""Advisory locks that last for a database session, so a killed worker's are free at once.

The key is one 64-bit number. PostgreSQL keeps those apart from keys made of two numbers.
"""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django.db import OperationalError, connection

# A row of owed work is locked under its id, which is positive.
SWEEP = -1
PERIODIC = -2


@contextmanager
def try_lock(key: int) -> Iterator[bool]:
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_try_advisory_lock(%s::bigint)", [key])
        (locked,) = cursor.fetchone()
    try:
        yield locked
    finally:
        if locked:
            with connection.cursor() as cursor:
                cursor.execute("SELECT pg_advisory_unlock(%s::bigint)", [key])


@contextmanager
def in_this_session() -> Iterator[None]:
    """Django reconnects after a broken transaction. Work must not go on without its locks."""
    session = connection.connection

    def fenced(execute: Callable[..., Any], *query: Any) -> Any:
        if connection.connection is not session:
            raise OperationalError("The session that held this work's locks has ended.")
        return execute(*query)

    with connection.execute_wrapper(fenced):
        yield


def locked_keys() -> list[int]:
    with connection.cursor() as cursor:
        cursor.execute(
            """
            SELECT classid::bigint << 32 | objid::bigint FROM pg_locks
            WHERE locktype = 'advisory' AND objsubid = 1
              AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
            """
        )
        return [key for (key,) in cursor.fetchall()]


def key_for(*parts: object) -> int:
    """A key for anything else, apart from all those above."""
    digest = hashlib.sha256(repr(parts).encode()).digest()
    return -(2**62) - int.from_bytes(digest[:7])
