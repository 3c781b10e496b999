from collections.abc import Collection
from typing import Any, Self

import pgtrigger
from django.db import models
from django.db.models import Q

from metis_review.accounts import readings
from metis_review.accounts.models import Membership, Project, User
from metis_review.database.rows import QuicklyMade
from metis_review.database.sealing import HiddenWhenSealed, HidesSealedMatters
from metis_review.formats.pages import page_at
from metis_review.ledger.models import Attested
from pipeline.contracts import Document, Span

PURGED = "[purged]"  # in place of words that a purge has erased
OTHER_PARENTS = "other_parents"  # in a variant's metadata


class Partition(models.TextChoices):
    DEVELOPMENT = "development"
    SEALED = "sealed"
    PRODUCTION = "production"


class Sealing(Attested):
    """One draw by the custodian: what makes it repeatable, and their word on earlier exposure."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="+")
    share = models.FloatField()
    seed = models.BigIntegerField()
    attestation = models.TextField(blank=True)
    author = models.ForeignKey(User, models.PROTECT, related_name="+", null=True)


class Matter(models.Model):
    """The unit that can leak. Only it stores a partition."""

    class Kind(models.TextChoices):
        MATTER = "matter"
        CLIENT = "client"
        FAMILY = "family", "Document family"
        PROCEEDING = "proceeding"
        TIME_BLOCK = "time-block", "Time block"

    project = models.ForeignKey(Project, models.PROTECT, related_name="+", db_index=False)
    key = models.TextField()
    # Its key, whatever the case and spacing. None where it is named after its one record.
    plain_key = models.TextField(null=True)  # noqa: DJ001 (null keeps those out of the index)
    kind = models.TextField(choices=Kind, default=Kind.MATTER.value)
    partition = models.TextField(choices=Partition)
    purged = models.BooleanField(default=False)
    # The draw that it took part in, whether or not it was drawn.
    sealing = models.ForeignKey(
        Sealing, models.PROTECT, related_name="+", null=True, db_index=False
    )

    class Meta:
        constraints = [
            HidesSealedMatters(),
            models.UniqueConstraint(fields=["project", "key"], name="one_matter_per_key"),
            models.CheckConstraint(
                condition=Q(partition__in=Partition.values), name="known_partition"
            ),
        ]
        indexes = [
            models.Index(fields=["id"], condition=Q(partition="sealed"), name="sealed_matter_ids"),
            models.Index(fields=["project", "partition", "key"], name="matters_by_partition"),
            models.Index(
                fields=["project", "plain_key"],
                condition=Q(plain_key__isnull=False),
                name="matters_by_plain_key",
            ),
        ]
        triggers = [
            pgtrigger.Trigger(
                name="seen_is_never_sealed",
                when=pgtrigger.Before,
                operation=pgtrigger.Update,
                condition=~pgtrigger.Q(old__partition="sealed")
                & pgtrigger.Q(new__partition="sealed"),
                func="RAISE EXCEPTION 'a matter that developers could see cannot be sealed';",
            )
        ]


class InMatter(QuicklyMade):
    """A row that shares its matter's seal and walls. Give it `HiddenWhenSealed()`."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="+", db_index=False)
    matter = models.ForeignKey(Matter, models.PROTECT, related_name="+", db_index=False)

    class Meta:
        abstract = True


class Tie(InMatter):
    """Known dependence: the matters that share a tie's name lie in one partition."""

    COPIES = "near duplicates of "  # and a matter's key

    name = models.TextField()

    class Meta:
        constraints = [
            HiddenWhenSealed(),
            models.UniqueConstraint(fields=["matter", "name"], name="one_tie_per_name"),
        ]
        indexes = [models.Index(fields=["project", "name"], name="ties_by_name")]

    @property
    def reason(self) -> str:
        """It names no other matter, which may lie behind the reader's wall."""
        return "near duplicates" if self.name.startswith(self.COPIES) else self.name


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


class Band(models.Model):
    """One hash of a record's MinHash signature. Records that share one may be near duplicates.

    There are many to a record and all can be made again, so their references are not checked.
    """

    pk = models.CompositePrimaryKey("value", "record_id")
    value = models.BigIntegerField()
    record_id = models.BigIntegerField()
    matter = models.ForeignKey(
        Matter, models.DO_NOTHING, related_name="+", db_index=False, db_constraint=False
    )

    class Meta:
        constraints = [HiddenWhenSealed()]


class BandedUpTo(models.Model):
    """The project's real records have their bands as far as this id."""

    project = models.OneToOneField(Project, models.PROTECT, related_name="+", primary_key=True)
    record_id = models.BigIntegerField(default=0)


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


class Wall(models.Model):
    """Screens one person from one matter, and from all that derives from it."""

    member = models.ForeignKey(Membership, models.PROTECT, related_name="+", db_index=False)
    matter = models.ForeignKey(Matter, models.PROTECT, related_name="+")
    reason = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["member", "matter"], name="one_wall_each")]


class WallChange(InMatter, Attested):
    """Why a wall went up or was lifted. It outlasts the wall."""

    member = models.ForeignKey(Membership, models.PROTECT, related_name="+", db_index=False)
    lifted = models.BooleanField()
    reason = models.TextField()
    author = models.ForeignKey(User, models.PROTECT, related_name="+", null=True, db_index=False)

    class Meta(Attested.Meta):
        constraints = [HiddenWhenSealed()]
