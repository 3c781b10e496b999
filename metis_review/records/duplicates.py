"""Finds the matters that already hold a text, or nearly. Use it in custody, under the import lock.

Bands are made only once a project has more than one partition, since until then nothing can leak.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import chain

from django.db import connection

from metis_review.records.likeness import are_near, bands, shingles
from metis_review.records.models import Band, BandedUpTo, Matter, Record

BATCH = 500
# Boilerplate crowds a band. A true duplicate also shares the bands that are not crowded.
MOST_PER_BAND = 10


class Lookalikes:
    """For one batch of texts: `of` each in turn, `add` those that are kept, and then `save`."""

    def __init__(self, project_id: int, texts: Sequence[str], *, ignoring: str = "") -> None:
        """`ignoring` is a partition in which a duplicate would not matter."""
        self._project_id = project_id
        self._catch_up()
        self._bands = [bands(text, project_id) for text in texts]
        # Few texts share a band, and only those need the large sets that settle it.
        self._shingles = cache(lambda position: shingles(texts[position]))
        self._stored = self._search(ignoring)
        self._compares_within = not ignoring
        self._added: dict[int, Matter] = {}
        self._by_band: dict[int, tuple[int, ...]] = {}

    def of(self, position: int) -> list[Matter]:
        shared = self._by_band.keys() & self._bands[position]
        earlier = {at for band in shared for at in self._by_band[band]}
        near = (at for at in earlier if are_near(self._shingles(position), self._shingles(at)))
        return [*self._stored[position], *(self._added[at] for at in near)]

    def add(self, position: int, matter: Matter) -> None:
        self._added[position] = matter
        for band in self._bands[position] if self._compares_within else ():
            self._by_band[band] = (*self._by_band.get(band, ()), position)[:MOST_PER_BAND]

    def save(self, record_ids: Sequence[int]) -> None:
        """With the ids that the added records were given, in order."""
        added = zip(record_ids, self._added.items(), strict=True)
        self._insert([(pk, matter.pk, self._bands[at]) for pk, (at, matter) in added])

    def _search(self, ignoring: str) -> dict[int, list[Matter]]:
        found: dict[int, list[Matter]] = defaultdict(list)
        wanted = _columns(self._bands, range(len(self._bands)))
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT record_id, array_agg(DISTINCT at) "
                "FROM unnest(%s::bigint[], %s::integer[]) AS wanted (band, at), LATERAL "
                f"(SELECT record_id FROM {Band._meta.db_table} WHERE value = band "
                "ORDER BY record_id LIMIT %s) AS sharing GROUP BY record_id",
                [*wanted, MOST_PER_BAND],
            )
            positions = dict(cursor.fetchall())
        records = Record.objects.filter(project_id=self._project_id, pk__in=positions)
        records = records.exclude(matter__partition=ignoring).select_related("matter")
        for record in records.only("text", "matter").iterator(BATCH):
            stored = shingles(record.text)
            for at in positions[record.pk]:
                if are_near(self._shingles(at), stored):
                    found[at].append(record.matter)
        return found

    def _catch_up(self) -> None:
        mark, _ = BandedUpTo.objects.get_or_create(project_id=self._project_id)
        real = Record.objects.filter(project_id=self._project_id, synthetic=False)
        real, reached = real.only("text", "matter_id").order_by("id"), mark.record_id
        while batch := list(real.filter(pk__gt=reached)[:BATCH]):
            self._insert(
                [(each.pk, each.matter_id, bands(each.text, self._project_id)) for each in batch]
            )
            reached = batch[-1].pk

    def _insert(self, banded: list[tuple[int, int, list[int]]]) -> None:
        if not banded:
            return
        record_ids, matter_ids, values = zip(*banded, strict=True)
        with connection.cursor() as cursor:
            cursor.execute(
                f"INSERT INTO {Band._meta.db_table} (value, record_id, matter_id) "
                "SELECT * FROM unnest(%s::bigint[], %s::bigint[], %s::bigint[]) ORDER BY 1",
                _columns(values, record_ids, matter_ids),
            )
        BandedUpTo.objects.filter(project_id=self._project_id).update(record_id=record_ids[-1])


def _columns(values: Sequence[list[int]], *beside: Iterable[int]) -> list[str]:
    """Arrays with an item for each band: its value, and each number that goes with its text.

    Several times as quick as the driver's way, which looks at the type of each item.
    """
    repeated = (
        (",".join([str(number)] * len(each)) for number, each in zip(column, values, strict=True))
        for column in beside
    )
    return [f"{{{','.join(items)}}}" for items in (map(str, chain(*values)), *repeated)]
