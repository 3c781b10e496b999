from typing import Any

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q

from metis_review.accounts.models import PolicyVersion, Project, User
from metis_review.database.sealing import HiddenWhenSealed
from metis_review.ledger.models import Attested
from metis_review.records.models import OnCase
from metis_review.reviews.models import Testimony
from metis_review.rubrics.models import RubricVersion
from metis_review.rules.authority import Scope
from metis_review.runs.models import Candidate
from metis_review.stats.designs import Unit
from pipeline.tags import Severity


class Labelling(models.Model):
    """The work of labelling one audit, one sealed batch or one trial's sample."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="+")
    sealed = models.BooleanField(default=False)
    # A sealed batch's reviewers, or a trial's panel. An audit is open to all with the authority.
    reviewers: "ArrayField[Any, list[int]]" = ArrayField(models.BigIntegerField(), default=list)
    closed = models.BooleanField(default=False)

    @property
    def is_for_trial(self) -> bool:
        return bool(self.reviewers) and not self.sealed


class DrawnCase(OnCase):
    """Kept apart from the queue's questions: it is never merged, withdrawn or revealed."""

    class State(models.TextChoices):
        UNASKED = "unasked"
        OPEN = "open"
        SETTLED = "settled"

    labelling = models.ForeignKey(Labelling, models.PROTECT, related_name="cases", db_index=False)
    stratum = models.TextField(blank=True)
    probability = models.FloatField(default=1)
    passages = models.JSONField(null=True)  # found by the search when it is first offered
    needs_two = models.BooleanField(default=False)
    hearing = models.PositiveIntegerField(default=1)  # rises when its label is re-examined

    state = models.TextField(choices=State, default=State.OPEN)
    duty = models.TextField(default="verify")
    label = models.ForeignKey("BlindAnswer", models.PROTECT, related_name="+", null=True)
    graded_serious = models.BooleanField(null=True)  # the gravest that any of its labellers said
    holder = models.ForeignKey(User, models.PROTECT, related_name="+", null=True, db_index=False)
    lease_until = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            HiddenWhenSealed(),
            models.UniqueConstraint(fields=["labelling", "record", "field"], name="drawn_once"),
        ]
        indexes = [
            models.Index(
                fields=["labelling", "record"], condition=Q(state="open"), name="to_be_labelled"
            )
        ]

    @property
    def scope(self) -> Scope:
        return Scope(self.field, self.record.jurisdiction, (), Severity.MEDIUM)

    @property
    def unit(self) -> Unit:
        return Unit(self.case_key, self.matter_id, self.record_id)

    @property
    def allowed(self) -> list[str]:
        """Empty while it is unanswered, and if it was left unresolved or found defective."""
        return self.label.values if self.label else []


class BlindAnswer(Testimony):
    """From someone who has seen no machine's answer to the case, or imported by the custodian."""

    drawn = models.ForeignKey(DrawnCase, models.PROTECT, related_name="answers")
    hearing = models.PositiveIntegerField()
    reviewer = models.ForeignKey(User, models.PROTECT, related_name="+", null=True, db_index=False)
    source = models.TextField(blank=True)  # of an imported label
    is_ruling = models.BooleanField(default=False)
    graded_serious = models.BooleanField(null=True)  # a wrong answer here, whatever it might be

    class Meta(Attested.Meta):
        constraints = [
            HiddenWhenSealed(),
            models.UniqueConstraint(
                fields=["drawn", "hearing", "reviewer", "is_ruling"], name="one_blind_answer_each"
            ),
        ]


class Unfinished(OnCase):
    """What one person has typed on a drawn case, and whether they have put it off."""

    drawn = models.ForeignKey(DrawnCase, models.PROTECT, related_name="+", db_index=False)
    reviewer = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    content = models.JSONField(default=dict)
    typed_at = models.BigIntegerField(default=0)
    postponed_until = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            HiddenWhenSealed(),
            models.UniqueConstraint(fields=["drawn", "reviewer"], name="one_unfinished_each"),
        ]


class Audit(Attested):
    """What was declared before any case was drawn."""

    class Strata(models.TextChoices):
        NONE = "", "None: a simple random sample"
        FIELD = "field", "By field"
        DOC_TYPE = "doc_type", "By document type"
        JURISDICTION = "jurisdiction", "By jurisdiction"

    project = models.ForeignKey(Project, models.PROTECT, related_name="+")
    candidate = models.ForeignKey(Candidate, models.PROTECT, related_name="+")
    labelling = models.OneToOneField(Labelling, models.PROTECT, related_name="audit")
    rubric = models.ForeignKey(RubricVersion, models.PROTECT, related_name="+", db_index=False)
    # Its tags say which failures are serious.
    policy = models.ForeignKey(PolicyVersion, models.PROTECT, related_name="+", db_index=False)
    size = models.PositiveIntegerField()
    by_matter = models.BooleanField(default=False)  # then its size and its frame count matters
    strata = models.TextField(choices=Strata, blank=True)
    evenly = models.BooleanField(default=False)
    seed = models.BigIntegerField()
    after_record_id = models.BigIntegerField()  # the frame's records lie between these two
    last_record_id = models.BigIntegerField()


class Frame(Attested):
    """What an audit's cases were drawn from."""

    audit = models.OneToOneField(Audit, models.PROTECT, related_name="frame")
    size = models.PositiveBigIntegerField()
    strata = models.JSONField()  # a list of {name, cases, drawn, probability}
    cases_digest = models.TextField()
    left_out = models.PositiveIntegerField(default=0)  # matters that are too large to label whole


class AuditResult(Attested):
    audit = models.OneToOneField(Audit, models.PROTECT, related_name="result")
    content = models.JSONField()
