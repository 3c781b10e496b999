from functools import cached_property

from django.db import models
from django.db.models import Q

from metis_review.accounts.models import AuthorityVersion, Project
from metis_review.admission.models import Authored, Nomination
from metis_review.admission.terms import Terms
from metis_review.audits.models import Audit
from metis_review.ledger.digests import digest
from metis_review.ledger.models import Attested
from metis_review.runs.models import Candidate


class PlanDraft(models.Model):
    """A project's next plan, until an attorney registers it."""

    project = models.OneToOneField(Project, models.PROTECT, related_name="+")
    content = models.JSONField()
    new_budget = models.FloatField(null=True)  # none: go on with the budget in force

    @cached_property
    def terms(self) -> Terms:
        return Terms.model_validate(self.content)

    @property
    def digest(self) -> str:
        return digest([self.content, self.new_budget])


class Evidence(Attested):
    """What the evaluator found, under a digest of all that it depended on."""

    class Kind(models.TextChoices):
        REGRESSION = "regression"
        REHEARSAL = "rehearsal"
        MONITORING = "monitoring"

    candidate = models.ForeignKey(Candidate, models.PROTECT, related_name="+", db_index=False)
    kind = models.TextField(choices=Kind)
    key = models.TextField()
    content = models.JSONField()

    class Meta(Attested.Meta):
        constraints = [
            models.UniqueConstraint(fields=["candidate", "kind", "key"], name="evaluated_once")
        ]


class SignOff(Authored):
    nomination = models.ForeignKey(Nomination, models.PROTECT, related_name="sign_offs")
    subject = models.TextField()  # a digest of everything that was signed
    regression = models.ForeignKey(Evidence, models.PROTECT, related_name="+", db_index=False)
    authority = models.ForeignKey(
        AuthorityVersion, models.PROTECT, related_name="+", db_index=False
    )


class Manifest(Attested):
    nomination = models.OneToOneField(Nomination, models.PROTECT, related_name="manifest")
    sign_off = models.OneToOneField(SignOff, models.PROTECT, related_name="+")
    envelope = models.TextField()  # the very bytes that were signed
    exhibits = models.JSONField()  # file name to text
    public_key = models.TextField()
    key_id = models.TextField()


class Revocation(Authored):
    manifest = models.OneToOneField(Manifest, models.PROTECT, related_name="revocation")
    reason = models.TextField()
    audit = models.ForeignKey(Audit, models.PROTECT, related_name="+", null=True, db_index=False)


class Incumbency(Authored):
    """The newest row names the version in use. Without a manifest, it was never admitted."""

    candidate = models.ForeignKey(Candidate, models.PROTECT, related_name="+", null=True)
    manifest = models.ForeignKey(Manifest, models.PROTECT, related_name="+", null=True)
    is_rollback = models.BooleanField(default=False)

    @property
    def is_revoked(self) -> bool:
        return hasattr(self.manifest, "revocation")


class Notice(models.Model):
    """One message for the webhook. A hold is announced once, and again if it comes back."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="+", db_index=False)
    key = models.TextField()
    content = models.JSONField()
    stands = models.BooleanField(default=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["project", "key"], condition=Q(stands=True), name="announced_once"
            )
        ]
