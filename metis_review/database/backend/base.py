"""Django's PostgreSQL backend, which it finds by this file's name."""

import time
from typing import Any

from django.db.backends.postgresql import base

from metis_review.database.statements import read_times_in_c

TRUSTED_SECONDS = 0.25  # less than PostgreSQL takes to restart


class DatabaseWrapper(base.DatabaseWrapper):
    _trusted_until = 0.0

    def is_usable(self) -> bool:
        """A busy connection is not asked before every request."""
        if not self.errors_occurred and time.monotonic() < self._trusted_until:
            return True
        self._trusted_until = time.monotonic() + TRUSTED_SECONDS
        return super().is_usable()

    def create_cursor(self, name: str | None = None) -> Any:
        cursor: Any = super().create_cursor(name)
        read_times_in_c(cursor.adapters)
        return cursor
