from collections.abc import Iterable

from django.db.models import Exists, OuterRef, QuerySet

from metis_review.accounts.actor import Actor
from metis_review.errors import BadInputError
from metis_review.records.access import visible
from metis_review.records.models import Record


def superseded(record_column: str = "record_id") -> Exists:
    """A condition: has a newer version taken the place of the row's record?"""
    newer = Record.objects.filter(supersedes__isnull=False)  # lets the partial index serve
    return Exists(newer.filter(supersedes=OuterRef(record_column)))


def project_records(actor: Actor, *, variants: bool = False) -> QuerySet[Record]:
    """What is run, counted and exported: each real record's current version, and any variants."""
    records = visible(actor, Record.objects.exclude(superseded("pk")))
    return records if variants else records.filter(synthetic=False)


class RecordsByKey:
    """The records that a batch of imported lines names."""

    def __init__(self, actor: Actor, keys: Iterable[str], *, with_text: bool = False) -> None:
        records = project_records(actor, variants=True).filter(key__in=set(keys))
        columns = ["key", "project_id", "matter_id"]
        columns += ["text", "page_starts", "scanned_pages"] if with_text else []
        self._records = {record.key: record for record in records.only(*columns)}

    def __getitem__(self, key: str) -> Record:
        if key not in self._records:
            raise BadInputError(
                f"There is no record “{key}” here. Import the records first, "
                "or if it may be sealed, leave it out."
            )
        return self._records[key]

    @property
    def ids(self) -> list[int]:
        return [record.pk for record in self._records.values()]
