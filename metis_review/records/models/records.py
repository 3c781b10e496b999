"""A document's text, its original file, and the rows that are about one of its cases."""

from collections.abc import Collection
from typing import Any, Self

from django.db import models
from django.db.models import Q

from metis_review.accounts import readings
from metis_review.database.sealing import HiddenWhenSealed
from metis_review.formats.pages import page_at
from metis_review.ledger.models import Attested
from metis_review.records.models.matters import InMatter
from pipeline.contracts import Document, Span

PURGED = "[purged]"  # in place of words that a purge has erased
OTHER_PARENTS = "other_parents"  # in a variant's metadata


class Record(InMatter, Attested):
    key = models.TextField()
    version = models.PositiveIntegerField(default=1)
    supersedes = models.ForeignKey(
        "self", models.PROTECT, related_name="+", null=True, db_index=False
    )
    text = models.TextField()
    title = models.TextField(blank=True)
    doc_type = models.TextField(blank=True)
    jurisdiction = models.TextField(blank=True)
    date = models.DateField(null=True)
    source = models.TextField(blank=True)
    metadata = models.JSONField(default=dict)
    synthetic = models.BooleanField(default=False)
    stands_for = models.ForeignKey(
        "self", models.PROTECT, related_name="+", null=True, db_index=False
    )
    page_starts = models.JSONField(null=True)  # a PDF's: the offset at which each page begins
    scanned_pages = models.JSONField(null=True)  # those read by OCR; the first page is 1

    class Meta(Attested.Meta):
        constraints = [
            HiddenWhenSealed(),
            models.UniqueConstraint(
                fields=["project", "key", "version"], name="one_record_per_version"
            ),
        ]
        indexes = [
            # What these two include lets records be counted without reading them.
            models.Index(
                fields=["project", "id"], include=["matter", "synthetic"], name="records_in_order"
            ),
            models.Index(
                fields=["project", "id"],
                include=["matter"],
                condition=Q(synthetic=True),
                name="synthetic_records",
            ),
            models.Index(fields=["matter"], name="records_by_matter"),
            models.Index(
                fields=["supersedes"], condition=Q(supersedes__isnull=False), name="newer_records"
            ),
        ]

    @classmethod
    def from_db(cls, db: str | None, field_names: Collection[str], values: Collection[Any]) -> Self:
        row = super().from_db(db, field_names, values)
        if "text" in field_names:
            readings.loaded(row.pk)
        return row

    @property
    def name(self) -> str:
        return self.title or self.key

    @property
    def purged(self) -> bool:
        """A purged record supersedes itself, so whatever leaves out old versions leaves it out."""
        return self.pk is not None and self.supersedes_id == self.pk

    @property
    def real_id(self) -> int:
        """Its own id; for a variant, that of the real record from which it descends."""
        return self.stands_for_id or self.pk

    @property
    def other_parents(self) -> list[str]:
        """The keys of its matter's other real records whose text a variant also holds."""
        return list(self.metadata.get(OTHER_PARENTS, ())) if self.synthetic else []

    def document(self) -> Document:
        return Document(
            id=self.key,
            text=self.text,
            matter=self.matter.key,
            title=self.title,
            jurisdiction=self.jurisdiction,
            date=self.date,
            scanned=bool(self.scanned_pages),
        )

    def page_of(self, offset: int) -> int | None:
        return page_at(offset, self.page_starts) if self.page_starts else None

    def cite(self, span: Span) -> dict[str, Any]:
        """A passage as evidence is stored: with its words and, in a PDF, the page it begins on."""
        page = self.page_of(span.start)
        quoted = {"start": span.start, "end": span.end, "quote": self.text[span.start : span.end]}
        return quoted | {"page": page} if page else quoted

    def case(self, field: str) -> dict[str, Any]:
        """The columns that put a row on one case of this record."""
        return {
            "project_id": self.project_id,
            "matter_id": self.matter_id,
            "record": self,
            "field": field,
        }


class Original(InMatter, Attested):
    """The file that a record's text was read from. Its bytes are in storage, under their digest."""

    record = models.OneToOneField(Record, models.PROTECT, related_name="original")
    name = models.TextField()
    media_type = models.TextField()
    size = models.PositiveBigIntegerField()
    sha256 = models.TextField()
    scanned_boxes = models.JSONField(default=list)

    class Meta(Attested.Meta):
        constraints = [HiddenWhenSealed()]

    @property
    def stored_as(self) -> str:
        return f"{self.project_id}/{self.sha256[:2]}/{self.sha256}"


class OnCase(InMatter):
    """A row about one record and one field."""

    record = models.ForeignKey(Record, models.PROTECT, related_name="+", db_index=False)
    field = models.TextField()

    class Meta:
        abstract = True

    @classmethod
    def from_db(cls, db: str | None, field_names: Collection[str], values: Collection[Any]) -> Self:
        row = super().from_db(db, field_names, values)
        if "evidence" in field_names and "record_id" in field_names:  # evidence quotes the record
            readings.loaded(row.record_id)
        return row

    def same_case(self) -> dict[str, Any]:
        """The columns that put another row on this case, or find the rows that are."""
        return {
            "project_id": self.project_id,
            "matter_id": self.matter_id,
            "record_id": self.record_id,
            "field": self.field,
        }

    @property
    def case_key(self) -> tuple[int, str]:
        return self.record_id, self.field
