from typing import Any

import pgtrigger
from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import F, Q

from metis_review.accounts.models import Project, User
from metis_review.database.sealing import HiddenWhenSealed
from metis_review.decisions.models import Decision, Ruling, Standing
from metis_review.ledger.models import Attested
from metis_review.records.models import OnCase
from metis_review.rubrics.models import RubricVersion


class MadeBy(models.TextChoices):
    PEOPLE = "people"
    MODEL = "model"


class LabelImport(Attested):
    project = models.ForeignKey(Project, models.PROTECT, related_name="+")
    made_by = models.TextField(choices=MadeBy)
    source = models.TextField()
    author = models.ForeignKey(User, models.PROTECT, related_name="+", null=True)


class GoldVersion(Ruling):
    """A case's label package. Its newest version is in force, and the older ones are history."""

    number = models.PositiveIntegerField()
    reason = models.TextField(blank=True)  # why it supersedes the version before
    decision = models.OneToOneField(Decision, models.PROTECT, related_name="gold", null=True)
    imported = models.ForeignKey(LabelImport, models.PROTECT, related_name="+", null=True)
    metadata = models.JSONField(default=dict)

    class Meta(Ruling.Meta):
        constraints = [
            *Ruling.Meta.constraints,
            models.UniqueConstraint(
                fields=["record", "field", "number"],
                # So that valid gold is counted without being read.
                include=["id", "project", "matter", "standing", "expires_on"],
                name="numbered_once",
            ),
            models.CheckConstraint(
                condition=Q(number=1, supersedes__isnull=True)
                | (Q(number__gt=1, supersedes__isnull=False) & ~Q(reason="")),
                name="a_later_version_says_what_it_supersedes_and_why",
            ),
        ]
        indexes = [
            models.Index(fields=["project", "field", "id"], name="gold_by_field"),
            models.Index(fields=["project", "id"], name="gold_in_order"),
            models.Index(
                fields=["expires_on"], condition=Q(expires_on__isnull=False), name="gold_by_expiry"
            ),
            # The list's filters, each of which may pick a few labels out of a million. Under a row
            # policy PostgreSQL searches no index by what an array contains, hence the next two.
            models.Index("project", "field", F("allowed__0"), "id", name="gold_by_first_answer"),
            models.Index(
                fields=["project", "id"], condition=Q(allowed__len__gt=1), name="gold_with_several"
            ),
            models.Index(fields=["project", "id"], condition=Q(number__gt=1), name="revised_gold"),
            models.Index(
                fields=["project", "id"], condition=Q(decision__isnull=False), name="decided_gold"
            ),
            models.Index(
                fields=["project", "id"], condition=~Q(standing="answered"), name="unanswered_gold"
            ),
        ]
        triggers = [
            *Ruling.Meta.triggers,
            pgtrigger.Trigger(
                name="comes_from_people",
                when=pgtrigger.Before,
                operation=pgtrigger.Insert,
                func="""
                IF NOT EXISTS (
                    SELECT FROM gold_labelimport WHERE id = NEW.imported_id AND made_by = 'people'
                ) AND NOT EXISTS (
                    SELECT FROM decisions_decision AS decision
                    JOIN reviews_judgment AS judgment ON judgment.id = decision.decided_by_id
                    WHERE decision.id = NEW.decision_id AND judgment.stage = 'final'
                    AND (judgment.record_id, judgment.field, judgment.values)
                        = (NEW.record_id, NEW.field, NEW.allowed)
                ) THEN
                    RAISE EXCEPTION 'Gold comes only from people';
                END IF;
                RETURN NEW;
                """,
            ),
        ]

    @property
    def valid(self) -> bool:
        """Whether an answer can be scored against it today."""
        return self.standing == Standing.ANSWERED and not self.expired


class ModelLabel(OnCase, Attested):
    """A model's label. It can stand in for gold in a comparison, with a warning, and no more."""

    imported = models.ForeignKey(LabelImport, models.PROTECT, related_name="+", db_index=False)
    allowed: "ArrayField[Any, list[str]]" = ArrayField(models.TextField())
    evidence = models.JSONField(default=list)
    rationale = models.TextField(blank=True)
    metadata = models.JSONField(default=dict)

    class Meta(Attested.Meta):
        constraints = [HiddenWhenSealed()]
        indexes = [
            models.Index(fields=["record", "field"], name="model_labels_by_case"),
            models.Index(fields=["project", "id"], name="model_labels_in_order"),
        ]


class Recheck(Attested):
    """The gold that an attorney had asked again on approving a rubric version."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="+", db_index=False)
    rubric = models.OneToOneField(RubricVersion, models.PROTECT, related_name="+")
    rule = models.TextField(blank=True)  # the one that a batch applies
    fields: "ArrayField[Any, list[str]]" = ArrayField(models.TextField())
    answers: "ArrayField[Any, list[str]]" = ArrayField(models.TextField())
    words = models.TextField(blank=True)
    last_version_id = models.BigIntegerField()  # later gold was decided under the new rubric


class Snapshot(Attested):
    """Gold as it stood at one moment. Versions never change, so the last id names them all."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="+", db_index=False)
    number = models.PositiveIntegerField()
    name = models.TextField()
    reason = models.TextField(blank=True)
    last_version_id = models.BigIntegerField()
    day = models.DateField()  # what had expired by this day is left out
    rubric = models.ForeignKey(RubricVersion, models.PROTECT, related_name="+", db_index=False)
    author = models.ForeignKey(User, models.PROTECT, related_name="+", null=True, db_index=False)

    class Meta(Attested.Meta):
        constraints = [
            models.UniqueConstraint(fields=["project", "number"], name="snapshot_numbered_once")
        ]

    @property
    def title(self) -> str:
        return f"Snapshot {self.number}: {self.name}"
