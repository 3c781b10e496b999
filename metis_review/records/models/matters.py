"""The unit that can leak: its partition, its ties and its walls."""

import pgtrigger
from django.db import models
from django.db.models import Q

from metis_review.accounts.models import Membership, Project, User
from metis_review.database.rows import QuicklyMade
from metis_review.database.sealing import HiddenWhenSealed, HidesSealedMatters
from metis_review.ledger.models import Attested


class Partition(models.TextChoices):
    DEVELOPMENT = "development"
    SEALED = "sealed"
    PRODUCTION = "production"

    @classmethod
    def listed(cls) -> list[tuple[str, str]]:
        """A list's filter, which never offers what is sealed."""
        return [("", "Any"), *((each.value, each.label) for each in cls if each != cls.SEALED)]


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
