import hashlib
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from metis_review.ledger.models import Attested


class Coverage:
    """The rows that one entry vouches for: for each table, runs of ids and a single digest."""

    def __init__(self, rows: Iterable[Attested] = ()) -> None:
        self._runs: dict[str, list[list[int]]] = defaultdict(list)
        self._digests: dict[str, Any] = defaultdict(hashlib.sha256)
        self.add(rows)

    def add(self, rows: Iterable[Attested]) -> None:
        for row in rows:
            self.add_digest(row._meta.label_lower, row.pk, row.digest())

    def add_digest(self, table: str, row_id: int, digest: str) -> None:
        runs = self._runs[table]
        if runs and runs[-1][1] == row_id - 1:
            runs[-1][1] = row_id
        else:
            runs.append([row_id, row_id])
        self._digests[table].update(digest.encode())

    def as_json(self) -> list[dict[str, Any]]:
        return [
            {"table": table, "ids": runs, "digest": self._digests[table].hexdigest()}
            for table, runs in self._runs.items()
        ]
