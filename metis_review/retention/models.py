from django.db import models

from metis_review.accounts.models import User
from metis_review.database.sealing import HiddenWhenSealed
from metis_review.ledger.models import Attested
from metis_review.records.models import InMatter, Matter


class Retention(InMatter):
    """A matter without this row is kept until someone says otherwise."""

    class State(models.TextChoices):
        KEPT = "kept"
        HELD = "held"
        ORDERED = "ordered"  # a purge that can still be stopped
        ERASING = "erasing"
        PURGED = "purged"

    matter = models.OneToOneField(Matter, models.PROTECT, related_name="retention")
    state = models.TextField(choices=State, default=State.KEPT.value)
    keep_until = models.DateField(null=True)
    scrubbed = models.BooleanField(default=False)  # since its purge, from PostgreSQL's own files

    class Meta:
        constraints = [HiddenWhenSealed()]
        indexes = [models.Index(fields=["project", "state", "keep_until"], name="matters_due")]


class RetentionChange(InMatter, Attested):
    class Kind(models.TextChoices):
        DATE_SET = "date_set", "Date set"
        HELD = "held", "Legal hold placed"
        HOLD_LIFTED = "hold_lifted", "Legal hold lifted"
        PURGE_ORDERED = "purge_ordered", "Purge ordered"
        PURGE_CANCELLED = "purge_cancelled", "Purge cancelled"
        PURGED = "purged", "Purged"
        SCRUBBED = "scrubbed", "Old copies cleared from the database's files"

    kind = models.TextField(choices=Kind)
    keep_until = models.DateField(null=True)
    reason = models.TextField(blank=True)
    author = models.ForeignKey(User, models.PROTECT, related_name="+", null=True, db_index=False)

    class Meta(Attested.Meta):
        constraints = [HiddenWhenSealed()]
        indexes = [models.Index(fields=["matter", "id"], name="retention_history")]
