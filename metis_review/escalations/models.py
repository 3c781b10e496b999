from functools import cached_property
from typing import Any

from django.contrib.postgres.fields import ArrayField
from django.db import models

from metis_review.accounts.models import AuthorityVersion, PolicyVersion, Project, User
from metis_review.database.sealing import HiddenWhenSealed
from metis_review.ledger.models import Attested
from metis_review.records.models import OnCase
from metis_review.rules import authority
from metis_review.rules.escalation import events
from metis_review.rules.escalation.state import State
from metis_review.rules.escalation.terms import Hold, Stage
from metis_review.runs.models import Candidate

MOST_SUSPECTS = 40


class Cursor(models.Model):
    """How far the controller has read a project's ledger. Nothing else has to call it."""

    project = models.OneToOneField(Project, models.PROTECT, related_name="+")
    joined = models.PositiveBigIntegerField(default=0)  # signals up to here have their escalation
    advanced = models.PositiveBigIntegerField(default=0)
    advanced_at = models.DateTimeField(null=True)


class Escalation(models.Model):
    """One mechanism: a tag on a field. Its cases, and its history, serve every candidate."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="+", db_index=False)
    field = models.TextField()
    tag = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)
    frame = models.JSONField(default=dict)  # from what its real slice is drawn

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "field", "tag"], name="one_per_mechanism")
        ]


class Inquiry(models.Model):
    """An escalation for one candidate. Its state is the fold of its steps, kept for lookups."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="+")
    escalation = models.ForeignKey(
        Escalation, models.PROTECT, related_name="inquiries", db_index=False
    )
    candidate = models.ForeignKey(Candidate, models.PROTECT, related_name="+")
    folded = models.JSONField(default=dict)
    steps_taken = models.PositiveIntegerField(default=0)
    stage = models.TextField(default=Stage.QUEUED.value)
    hold = models.TextField(blank=True)
    severity = models.TextField(default="low")
    leaves_history = models.BooleanField(default=False)  # its defect was severe or recurrent

    signals = models.PositiveBigIntegerField(default=0)
    # A few of the records that its signals are on, the most telling first.
    suspects: "ArrayField[Any, list[int]]" = ArrayField(models.BigIntegerField(), default=list)
    runs: "ArrayField[Any, list[int]]" = ArrayField(models.BigIntegerField(), default=list)
    searched = models.TextField(blank=True)  # a digest of where too few records were last found
    detail = models.TextField(blank=True)  # more about its hold
    observed_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["escalation", "candidate"], name="one_per_candidate")
        ]

    @property
    def state(self) -> State:
        return State.model_validate(self.folded)

    @property
    def is_confirmed_on_too_few(self) -> bool:
        """In a small project no more records may ever come, and none is needed to confirm it."""
        return self.hold == Hold.TOO_FEW and self.state.has_defect

    @property
    def scope(self) -> authority.Scope:
        """What signing it needs authority over."""
        mechanism = self.escalation
        return authority.Scope(mechanism.field, tags=[mechanism.tag], severity=self.state.severity)


class Step(Attested):
    project = models.ForeignKey(Project, models.PROTECT, related_name="+", db_index=False)
    inquiry = models.ForeignKey(Inquiry, models.PROTECT, related_name="steps", db_index=False)
    number = models.PositiveIntegerField()
    content = models.JSONField()
    policy = models.ForeignKey(PolicyVersion, models.PROTECT, related_name="+", db_index=False)

    class Meta(Attested.Meta):
        constraints = [models.UniqueConstraint(fields=["inquiry", "number"], name="stepped_once")]

    @cached_property
    def event(self) -> events.Event:
        return events.EVENT.validate_python(self.content)


class Exhibit(OnCase, Attested):
    """A case that an escalation rests on. It is never dropped or replaced."""

    escalation = models.ForeignKey(
        Escalation, models.PROTECT, related_name="exhibits", db_index=False
    )
    part = models.TextField()
    chosen_for = models.ForeignKey(Candidate, models.PROTECT, related_name="+", db_index=False)

    class Meta(Attested.Meta):
        constraints = [
            HiddenWhenSealed(),
            models.UniqueConstraint(fields=["escalation", "part", "record"], name="exhibited_once"),
        ]
        indexes = [models.Index(fields=["record", "field"], name="exhibits_by_case")]


class Incident(OnCase, Attested):
    """A failure that someone saw on a real matter."""

    inquiry = models.ForeignKey(Inquiry, models.PROTECT, related_name="incidents")
    severity = models.TextField()
    description = models.TextField()
    answer = models.TextField(blank=True)  # what the agent said at the time
    reporter = models.ForeignKey(User, models.PROTECT, related_name="+", null=True, db_index=False)

    class Meta(Attested.Meta):
        constraints = [HiddenWhenSealed()]


class Repair(Attested):
    project = models.ForeignKey(Project, models.PROTECT, related_name="+", db_index=False)
    inquiry = models.OneToOneField(Inquiry, models.PROTECT, related_name="repair")
    description = models.TextField()
    retries = models.ForeignKey("self", models.PROTECT, related_name="+", null=True, db_index=False)
    what_changed = models.TextField(blank=True)
    author = models.ForeignKey(User, models.PROTECT, related_name="+", null=True, db_index=False)

    class Meta(Attested.Meta):
        constraints = [
            models.CheckConstraint(
                condition=models.Q(retries=None) | ~models.Q(what_changed=""),
                name="a_retrial_names_what_changed",
            )
        ]


class Disposition(Attested):
    """How an inquiry ended, for one exact candidate and scope. The newest one supersedes."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="+")
    inquiry = models.ForeignKey(Inquiry, models.PROTECT, related_name="dispositions")
    step = models.OneToOneField(Step, models.PROTECT, related_name="+")
    end = models.TextField()
    scope = models.PositiveSmallIntegerField()
    basis = models.TextField()
    reason = models.TextField()
    # Without a signer, the controller drew it from people's decisions, gold and checks.
    signer = models.ForeignKey(User, models.PROTECT, related_name="+", null=True, db_index=False)
    authority = models.ForeignKey(
        AuthorityVersion, models.PROTECT, related_name="+", db_index=False
    )
    simulated = models.BooleanField(default=False)


class Envelope(Attested):
    """A disposition under the installation's key, which only the worker uses."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="+", db_index=False)
    disposition = models.OneToOneField(Disposition, models.PROTECT, related_name="envelope")
    content = models.TextField()
