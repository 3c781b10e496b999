"""One page of hits, at a cost that does not grow with the number of hits.

Asking the index for a common word lists every row that has it. So it is asked for one shelf of ids
at a time, in order, and only until the page is full.
"""

import time
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from django.db import connection, transaction
from django.db.models import Max, Min, Model, QuerySet

from metis_review.search.keys import SHELF_SIZE, shelf_key
from metis_review.search.models import Entry

Row = TypeVar("Row", bound=Model)

PAGE_SIZE = 30
SECONDS = 0.2  # after this a search shows what it has, and offers to go on
MOST_IDS = 1000  # in one query

NEXT_SHELF = """
SELECT shelf, ids FROM (
    SELECT shelf, ARRAY(
        SELECT id FROM {table} WHERE keys @> (%(keys)s::bigint[] || (%(base)s::bigint - shelf))
    ) AS ids
    FROM generate_series(%(first)s::bigint, %(last)s, %(step)s) AS shelf OFFSET 0
) AS shelves
WHERE ids <> '{{}}' OR clock_timestamp() > statement_timestamp() + %(seconds)s * interval '1 s'
LIMIT 1
"""


@dataclass(frozen=True)
class Found(Generic[Row]):
    rows: list[Row]
    resume: int | None  # the id at which the next page starts

    def __iter__(self) -> Iterator[Row]:
        return iter(self.rows)

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def ran_out_of_time(self) -> bool:
        return self.resume is not None and len(self.rows) < PAGE_SIZE


@dataclass
class Search:
    kind: type[Entry]
    project_id: int
    keys: Collection[int]
    start: int | None = None
    newest_first: bool = False
    unindexed: Sequence[int] = ()  # ids that have the keys and come before all indexed ones

    @transaction.atomic
    def page(self, rows: QuerySet[Row], fits: Callable[[Row], bool]) -> Found[Row]:
        """Those of `rows` that have all the keys, and fit."""
        deadline = time.monotonic() + SECONDS
        with connection.cursor() as cursor:  # the planner does not know how long the arrays are
            cursor.execute("SET LOCAL enable_seqscan = off")
        rows = rows.order_by("-id" if self.newest_first else "id")
        shelves, queue = self._shelves(), self._in_order(self.unindexed)
        found: list[Row] = []
        at_once = PAGE_SIZE + 1
        while len(found) <= PAGE_SIZE and (queue or shelves):
            while len(queue) < at_once and shelves:
                shelves, ids = self._next_shelf(shelves, deadline)
                queue = self._in_order({*queue, *ids})
                if time.monotonic() > deadline:
                    break
            read = list(rows.filter(pk__in=queue[:at_once])[: PAGE_SIZE + 1])
            found += filter(fits, read)
            if read[PAGE_SIZE:]:
                del queue[: queue.index(read[-1].pk) + 1]
            else:
                del queue[:at_once]
                at_once = min(2 * at_once, MOST_IDS)
            if time.monotonic() > deadline:
                break
        edges = [s * SHELF_SIZE + self.newest_first * (SHELF_SIZE - 1) for s in shelves[:1]]
        following = [row.pk for row in found[PAGE_SIZE:]] or self._in_order(queue[:1] + edges)
        return Found(found[:PAGE_SIZE], following[0] if following else None)

    def _shelves(self) -> range:
        entries = self.kind._default_manager.filter(project_id=self.project_id)
        if self.start is not None:
            entries = entries.filter(**{"pk__lte" if self.newest_first else "pk__gte": self.start})
        first, last = entries.aggregate(Min("id"), Max("id")).values()
        shelves = range(first // SHELF_SIZE, last // SHELF_SIZE + 1) if first else range(0)
        return shelves[::-1] if self.newest_first else shelves

    def _next_shelf(self, shelves: range, deadline: float) -> tuple[range, list[int]]:
        """The ids on the next shelf that has any, and the shelves after it."""
        parameters: dict[str, Any] = {
            "keys": list(self.keys),
            "base": shelf_key(self.project_id, 0),
            "first": shelves[0],
            "last": shelves[-1],
            "step": shelves.step,
            "seconds": deadline - time.monotonic(),
        }
        with connection.cursor() as cursor:
            cursor.execute(NEXT_SHELF.format(table=self.kind._meta.db_table), parameters)
            shelf, ids = cursor.fetchone() or (shelves[-1], [])
        return shelves[shelves.index(shelf) + 1 :], ids

    def _in_order(self, ids: Collection[int]) -> list[int]:
        """Without those that come before the start."""
        if (start := self.start) is not None:
            ids = [each for each in ids if (each <= start if self.newest_first else each >= start)]
        return sorted(ids, reverse=self.newest_first)
