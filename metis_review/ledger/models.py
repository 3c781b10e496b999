import uuid
from typing import Any, NamedTuple

import pgtrigger
from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.db import models
from django.utils import timezone

from metis_review.database.rows import QuicklyMade
from metis_review.ledger.digests import row_digest


class InsertOnly(QuicklyMade):
    class Meta:
        abstract = True
        triggers = [
            pgtrigger.Trigger(
                name="insert_only",
                level=pgtrigger.Statement,
                when=pgtrigger.Before,
                func="RAISE EXCEPTION '% is insert-only', TG_TABLE_NAME;",
                operation=pgtrigger.Update | pgtrigger.Delete | pgtrigger.Truncate,
            )
        ]


class Attested(InsertOnly):
    """A row that never changes, and whose content a ledger entry vouches for."""

    created_at = models.DateTimeField(default=timezone.now)
    # Without the salt, a digest would confirm a guess at erased or sealed content.
    salt = models.UUIDField(default=uuid.uuid4)

    class Meta(InsertOnly.Meta):
        abstract = True

    def digest(self) -> str:
        columns = {}
        for field in self._meta.concrete_fields:
            value = getattr(self, field.attname)
            # A digest leaves empty columns out, but a probability of 0 is not the same as none.
            columns[field.attname] = "0" if field.null and value == 0 else value
        return row_digest(columns)


class ActorKind(models.TextChoices):
    PERSON = "person"
    OPERATOR = "operator"  # the command line
    SYSTEM = "system"  # the worker


class Entry(InsertOnly):
    project_id = models.BigIntegerField()
    sequence = models.PositiveBigIntegerField()
    at = models.DateTimeField()
    actor_kind = models.TextField(choices=ActorKind)
    actor_id = models.BigIntegerField(null=True)
    action = models.TextField()
    subject_type = models.TextField()
    subject_id = models.BigIntegerField()
    facts = models.JSONField(default=dict)
    covers = models.JSONField(default=list)
    previous = models.TextField()
    hash = models.TextField()

    class Meta(InsertOnly.Meta):
        constraints = [
            models.UniqueConstraint(fields=["project_id", "sequence"], name="one_chain_per_project")
        ]
        indexes = [
            models.Index(fields=["subject_id", "subject_type"], name="entries_by_subject"),
            models.Index(fields=["project_id", "action", "sequence"], name="entries_by_action"),
            models.Index(fields=["project_id", "actor_id", "sequence"], name="entries_by_actor"),
            models.Index(fields=["project_id", "at"], name="entries_by_time"),
            GinIndex(fields=["facts"], opclasses=["jsonb_path_ops"], name="entries_by_fact"),
        ]

    def content(self) -> dict[str, object]:
        """All that the hash covers."""
        return {
            "project": self.project_id,
            "sequence": self.sequence,
            "at": self.at,
            "actor": {"kind": self.actor_kind, "id": self.actor_id},
            "action": self.action,
            "subject": {"type": self.subject_type, "id": self.subject_id},
            "facts": self.facts,
            "covers": self.covers,
            "previous": self.previous,
        }


class Head(NamedTuple):
    """Where a project's chain ends."""

    project: int
    sequence: int
    hash: str


class Erasure(Attested):
    """Signed word that a purge changed or removed these rows of one table."""

    project_id = models.BigIntegerField()
    table = models.TextField()
    row_ids: "ArrayField[Any, list[int]]" = ArrayField(models.BigIntegerField())
    envelope = models.TextField()

    class Meta(Attested.Meta):
        indexes = [GinIndex(fields=["row_ids"], name="erasures_by_row")]


class ChainCheck(models.Model):
    """One verification of a project's chain, asked for in the browser and done by the worker."""

    project_id = models.BigIntegerField(db_index=True)
    finished_at = models.DateTimeField(null=True)
    entries = models.PositiveBigIntegerField(default=0)
    problems = models.JSONField(default=list)
    against = models.JSONField(default=list)  # from a checkpoint that its asker brought
    anchored = models.PositiveBigIntegerField(default=0)
    checkpoint = models.TextField(blank=True)  # signed if it passed

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["project_id"],
                condition=models.Q(finished_at=None),
                name="one_check_at_a_time",
            )
        ]
