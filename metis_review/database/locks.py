"""Advisory locks that last until the transaction ends."""

from collections.abc import Collection
from enum import IntEnum

from metis_review.database.statements import execute

LARGEST_KEY = 2**31 - 1
MOST_RECORD_LOCKS = 200  # PostgreSQL's table of locks is small


class Lock(IntEnum):
    """Take them in this order, so that no two actions wait for each other."""

    ERASURE = -1  # the whole installation's, under the key 0: a purge and a backup take turns
    ESCALATIONS = 0  # a project's escalations
    SETTINGS = 1  # a project's next version of its rubric, matrix or policy
    IMPORT = 2  # a project's imports
    CASES = 3  # a project's cases: shared to change one record's, exclusive to change many
    RECORD = 4  # one record's questions, slots and gold
    LEDGER = 9


def take(lock: Lock, key: int) -> None:
    execute("SELECT pg_advisory_xact_lock(%s, %s)", [int(lock), key % LARGEST_KEY])


def take_if_free(lock: Lock, key: int) -> bool:
    tried = execute("SELECT pg_try_advisory_xact_lock(%s, %s)", [int(lock), key % LARGEST_KEY])
    return tried.rows == [(True,)]


def take_records(project_id: int, record_ids: Collection[int], *, wait: bool = True) -> bool:
    """Lock these records' cases. Without `wait`, say False if someone else has one of them."""
    if len(record_ids) > MOST_RECORD_LOCKS:
        take(Lock.CASES, project_id)
        return True
    record_lock = "pg_advisory_xact_lock" if wait else "pg_try_advisory_xact_lock"
    keys = sorted({record_id % LARGEST_KEY for record_id in record_ids})
    locked = execute(
        f"SELECT pg_advisory_xact_lock_shared(%s, %s), {record_lock}(%s, key) "
        "FROM unnest(%s::integer[]) AS key",
        [int(Lock.CASES), project_id, int(Lock.RECORD), keys],
    )
    return all(taken is not False for _, taken in locked.rows)
