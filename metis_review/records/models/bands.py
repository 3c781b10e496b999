"""What finds near duplicates."""

from django.db import models

from metis_review.accounts.models import Project
from metis_review.database.sealing import HiddenWhenSealed
from metis_review.records.models.matters import Matter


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
