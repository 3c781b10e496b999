from functools import cached_property
from typing import Any

from django.contrib.postgres.fields import ArrayField
from django.db import models

from metis_review.accounts.models import PolicyVersion, Project, User
from metis_review.admission.terms import Terms
from metis_review.audits.models import Labelling
from metis_review.database.sealing import HiddenWhenSealed
from metis_review.ledger.models import Attested
from metis_review.records.models import InMatter
from metis_review.rubrics.models import RubricVersion
from metis_review.rules.policy import Policy
from metis_review.runs.models import Candidate


class Authored(Attested):
    project = models.ForeignKey(Project, models.PROTECT, related_name="+")
    author = models.ForeignKey(User, models.PROTECT, related_name="+", null=True, db_index=False)

    class Meta(Attested.Meta):
        abstract = True


class Budget(Authored):
    """The most that the chances of a wrong release may add up to, over all attempts on it."""

    total = models.FloatField()


class Plan(Authored):
    number = models.PositiveIntegerField()
    content = models.JSONField()
    incumbent = models.ForeignKey(Candidate, models.PROTECT, related_name="+", null=True)
    budget = models.ForeignKey(Budget, models.PROTECT, related_name="+")

    class Meta(Authored.Meta):
        constraints = [
            models.UniqueConstraint(fields=["project", "number"], name="plan_numbered_once")
        ]

    @cached_property
    def terms(self) -> Terms:
        return Terms.model_validate(self.content)

    @cached_property
    def policy(self) -> Policy:
        """As it stood when the plan was registered."""
        versions = PolicyVersion.objects.filter(project=self.project_id)
        return versions.filter(created_at__lte=self.created_at).latest("number").policy

    @property
    def has_lapsed(self) -> bool:
        return hasattr(self, "lapse")


class Lapse(Authored):
    """The version that a plan compares with was replaced or revoked, so it can release nothing."""

    plan = models.OneToOneField(Plan, models.PROTECT, related_name="lapse")


class Nomination(Authored):
    plan = models.ForeignKey(Plan, models.PROTECT, related_name="+", db_index=False)
    candidate = models.ForeignKey(Candidate, models.PROTECT, related_name="+")

    class Meta(Authored.Meta):
        constraints = [models.UniqueConstraint(fields=["plan", "candidate"], name="nominated_once")]


class Batch(Authored):
    number = models.PositiveIntegerField()
    labelling = models.OneToOneField(Labelling, models.PROTECT, related_name="batch")
    seed = models.BigIntegerField()
    matters = models.PositiveIntegerField()
    attestation = models.TextField()  # only a custodian reads it, as it may name a sealed matter
    was_exposed = models.BooleanField()


class BatchMatter(InMatter, Attested):
    batch = models.ForeignKey(Batch, models.PROTECT, related_name="members")

    class Meta(Attested.Meta):
        constraints = [
            HiddenWhenSealed(),
            models.UniqueConstraint(fields=["matter"], name="in_one_batch_for_good"),
        ]


class Retirement(Authored):
    batch = models.OneToOneField(Batch, models.PROTECT, related_name="retirement")
    gold = models.PositiveIntegerField()


class Admission(Authored):
    """The commitment. From this row on, the batch and the plan's alpha are spent."""

    batch = models.OneToOneField(Batch, models.PROTECT, related_name="admission")
    nomination = models.ForeignKey(Nomination, models.PROTECT, related_name="admissions")
    rubric = models.ForeignKey(RubricVersion, models.PROTECT, related_name="+", db_index=False)
    policy_number = models.PositiveIntegerField()
    seed = models.BigIntegerField()  # for the share of alike answers that is labelled
    run_ids: "ArrayField[Any, list[int]]" = ArrayField(models.BigIntegerField(), default=list)

    @cached_property
    def policy(self) -> Policy:
        return PolicyVersion.objects.get(project=self.project_id, number=self.policy_number).policy

    @property
    def versions(self) -> list[Candidate]:
        """The candidate, and then the incumbent if there is one."""
        return list(filter(None, [self.nomination.candidate, self.nomination.plan.incumbent]))


class Event(Authored):
    """Something that befell an admission, and that its manifest must tell."""

    class Kind(models.TextChoices):
        EXPORTED = "exported", "Sealed inputs were exported"
        IMPORTED = "imported", "Answers were imported"
        CLOSED = "closed", "Labelling was closed early"
        ABANDONED = "abandoned", "Abandoned"
        VOIDED = "voided", "Voided for a label defect"

    admission = models.ForeignKey(Admission, models.PROTECT, related_name="events")
    kind = models.TextField(choices=Kind)
    reason = models.TextField(blank=True)  # only a custodian reads it


class Scoring(Attested):
    """The registered aggregates, and nothing else. A later one follows re-examined labels."""

    admission = models.ForeignKey(Admission, models.PROTECT, related_name="scorings")
    content = models.JSONField()
