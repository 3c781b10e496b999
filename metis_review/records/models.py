from typing import Any

from django.db import models
from django.db.models import Q

from metis_review.accounts.models import Membership, Project, User
from metis_review.database.sealing import HiddenWhenSealed, HidesSealedMatters
from metis_review.ledger.models import Attested
from pipeline.contracts import Document


class Partition(models.TextChoices):
    DEVELOPMENT = "development"
    SEALED = "sealed"
    PRODUCTION = "production"


class Matter(models.Model):
    """The unit that can leak. Only it stores a partition."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="+", db_index=False)
    key = models.TextField()
    partition = models.TextField(choices=Partition)

    class Meta:
        constraints = [
            HidesSealedMatters(),
            models.UniqueConstraint(fields=["project", "key"], name="one_matter_per_key"),
            models.CheckConstraint(
                condition=Q(partition__in=Partition.values), name="known_partition"
            ),
        ]
        indexes = [
            models.Index(fields=["id"], condition=Q(partition="sealed"), name="sealed_matter_ids")
        ]


class InMatter(models.Model):
    """A row that shares its matter's seal and walls. Give it `HiddenWhenSealed()`."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="+", db_index=False)
    matter = models.ForeignKey(Matter, models.PROTECT, related_name="+", db_index=False)

    class Meta:
        abstract = True


class Record(InMatter, Attested):
    key = models.TextField()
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
    fingerprint = models.UUIDField()  # of the words alone, to catch a copy in another partition

    class Meta(Attested.Meta):
        constraints = [
            HiddenWhenSealed(),
            models.UniqueConstraint(fields=["project", "key"], name="one_record_per_key"),
        ]
        indexes = [
            models.Index(fields=["project", "id"], name="records_in_order"),
            models.Index(fields=["project"], condition=Q(synthetic=True), name="synthetic_records"),
            models.Index(fields=["matter"], name="records_by_matter"),
            models.Index(fields=["fingerprint"], name="records_by_fingerprint"),
        ]

    @property
    def name(self) -> str:
        return self.title or self.key

    @property
    def real_id(self) -> int:
        """Its own id; for a variant, that of the real record from which it descends."""
        return self.stands_for_id or self.pk

    def document(self) -> Document:
        return Document(
            id=self.key,
            text=self.text,
            matter=self.matter.key,
            title=self.title,
            jurisdiction=self.jurisdiction,
            date=self.date,
        )

    def case(self, field: str) -> dict[str, Any]:
        """The columns that put a row on one case of this record."""
        return {
            "project_id": self.project_id,
            "matter_id": self.matter_id,
            "record": self,
            "field": field,
        }


class OnCase(InMatter):
    """A row about one record and one field."""

    record = models.ForeignKey(Record, models.PROTECT, related_name="+", db_index=False)
    field = models.TextField()

    class Meta:
        abstract = True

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
