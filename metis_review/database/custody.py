from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection, transaction

from metis_review.database.roles import CUSTODY


@contextmanager
def custody() -> Iterator[None]:
    """See sealed rows inside this block. The caller has checked the authority for it."""
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("SELECT current_user, set_config('role', %s, true)", [CUSTODY])
        before, _ = cursor.fetchone()
        yield
        # On an error, rolling back to the savepoint restores the role instead.
        cursor.execute("SELECT set_config('role', %s, true)", [before])
