"""Finds the matters that already hold a text, or nearly. Use it in custody, under the import lock.

Bands are made only once a project has more than one partition, since until then nothing can leak.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from django.db import connection

from metis_review.records.likeness import Shingles, are_near, bands, shingles
from metis_review.records.models import Band, BandedUpTo, Matter, Record

BATCH = 500
# Boilerplate crowds a band. A true duplicate also shares the bands that are not crowded.
MOST_PER_BAND = 10


class Sketch(NamedTuple):
    shingles: Shingles
    bands: list[int]


class Lookalikes:
    """For one batch of texts: `of` each in turn, `add` those that are kept, and then `save`."""

    def __init__(self, project_id: int, texts: Sequence[str], *, ignoring: str = "") -> None:
        """`ignoring` is a partition in which a duplicate would not matter."""
        self._project_id = project_id
        self._catch_up()
        self._sketches = [self._sketch(text) for text in texts]
        self._stored = self._search(ignoring)
        self._compares_within = not ignoring
        self._added: dict[int, Matter] = {}
        self._by_band: dict[int, list[int]] = defaultdict(list)

    def of(self, position: int) -> list[Matter]:
        sketch = self._sketches[position]
        earlier = {at for band in sketch.bands for at in self._by_band[band][:MOST_PER_BAND]}
        near = (at for at in earlier if are_near(sketch.shingles, self._sketches[at].shingles))
        return [*self._stored[position], *(self._added[at] for at in near)]

    def add(self, position: int, matter: Matter) -> None:
        self._added[position] = matter
        for band in self._sketches[position].bands if self._compares_within else ():
            self._by_band[band].append(position)

    def save(self, record_ids: Sequence[int]) -> None:
        """With the ids that the added records were given, in order."""
        added = zip(record_ids, self._added.items(), strict=True)
        self._insert((pk, matter.pk, self._sketches[at]) for pk, (at, matter) in added)

    def _sketch(self, text: str) -> Sketch:
        return Sketch(of := shingles(text), bands(of, self._project_id))

    def _search(self, ignoring: str) -> dict[int, list[Matter]]:
        wanted = [(at, band) for at, sketch in enumerate(self._sketches) for band in sketch.bands]
        found: dict[int, list[Matter]] = defaultdict(list)
        if not wanted:
            return found
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT record_id, array_agg(DISTINCT at) "
                "FROM unnest(%s::integer[], %s::bigint[]) AS wanted (at, band), LATERAL "
                f"(SELECT record_id FROM {Band._meta.db_table} WHERE value = band "
                "ORDER BY record_id LIMIT %s) AS sharing GROUP BY record_id",
                [*map(_array, zip(*wanted, strict=True)), MOST_PER_BAND],
            )
            positions = dict(cursor.fetchall())
        records = Record.objects.filter(project_id=self._project_id, pk__in=positions)
        records = records.exclude(matter__partition=ignoring).select_related("matter")
        for record in records.only("text", "matter").iterator(BATCH):
            stored = shingles(record.text)
            for at in positions[record.pk]:
                if are_near(self._sketches[at].shingles, stored):
                    found[at].append(record.matter)
        return found

    def _catch_up(self) -> None:
        mark, _ = BandedUpTo.objects.get_or_create(project_id=self._project_id)
        real = Record.objects.filter(project_id=self._project_id, synthetic=False)
        real, reached = real.only("text", "matter_id").order_by("id"), mark.record_id
        while batch := list(real.filter(pk__gt=reached)[:BATCH]):
            self._insert((each.pk, each.matter_id, self._sketch(each.text)) for each in batch)
            reached = batch[-1].pk

    def _insert(self, sketched: Iterable[tuple[int, int, Sketch]]) -> None:
        rows = [(band, pk, matter) for pk, matter, sketch in sketched for band in sketch.bands]
        if not rows:
            return
        with connection.cursor() as cursor:
            cursor.execute(
                f"INSERT INTO {Band._meta.db_table} (value, record_id, matter_id) "
                "SELECT * FROM unnest(%s::bigint[], %s::bigint[], %s::bigint[])",
                [_array(column) for column in zip(*rows, strict=True)],
            )
        BandedUpTo.objects.filter(project_id=self._project_id).update(record_id=rows[-1][1])


def _array(numbers: Iterable[int]) -> str:
    """Several times as quick as the driver's way, which looks at the type of each item."""
    return f"{{{','.join(map(str, numbers))}}}"
