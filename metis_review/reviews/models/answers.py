"""What people have said and seen."""

from typing import Any

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q

from metis_review.accounts.models import AuthorityVersion, Project, User
from metis_review.database.sealing import HiddenWhenSealed
from metis_review.ledger.models import Attested, InsertOnly
from metis_review.records.models import OnCase
from metis_review.reviews.models.questions import Question
from metis_review.rubrics.models import RubricVersion
from metis_review.rules.settlement import Response


class Stage(models.TextChoices):
    INITIAL = "initial"
    FINAL = "final"


class Testimony(OnCase, Attested):
    """What a person said of a case, and under which rubric and authority."""

    authority = models.ForeignKey(
        AuthorityVersion, models.PROTECT, related_name="+", db_index=False
    )
    rubric = models.ForeignKey(RubricVersion, models.PROTECT, related_name="+", db_index=False)
    response = models.TextField(default=Response.ANSWER.value)
    values: "ArrayField[Any, list[str]]" = ArrayField(models.TextField(), default=list)
    evidence = models.JSONField(default=list)
    note = models.TextField(blank=True)
    simulated = models.BooleanField(default=False)
    active_seconds = models.PositiveIntegerField(default=0)

    class Meta(Attested.Meta):
        abstract = True

    @property
    def said(self) -> str:
        return " or ".join(self.values) or RESPONSE_NAMES[Response(self.response)]


class Judgment(Testimony):
    question = models.ForeignKey(Question, models.PROTECT, related_name="judgments", db_index=False)
    reviewer = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    stage = models.TextField(choices=Stage)
    initial = models.ForeignKey("self", models.PROTECT, related_name="+", null=True, db_index=False)
    supersedes = models.OneToOneField("self", models.PROTECT, related_name="successor", null=True)

    duty = models.TextField()
    role = models.TextField()
    decides_up_to = models.TextField()

    found_nothing = models.BooleanField(default=False)
    changed = models.BooleanField(default=False)
    change_reason = models.TextField(blank=True)
    findings = models.JSONField(default=dict)

    exposed = models.BooleanField()  # never counts towards agreement, an audit or admission

    class Meta(Attested.Meta):
        constraints = [
            HiddenWhenSealed(),
            models.UniqueConstraint(
                fields=["question", "reviewer", "duty"],
                condition=Q(stage="initial"),
                name="one_initial_judgment",
            ),
            models.UniqueConstraint(
                fields=["initial"],
                condition=Q(stage="final", supersedes__isnull=True),
                name="a_later_final_supersedes",
            ),
            models.CheckConstraint(
                condition=Q(stage="initial", initial__isnull=True)
                | Q(stage="final", initial__isnull=False),
                name="a_final_follows_an_initial",
            ),
            models.CheckConstraint(
                condition=Q(response__in=[response.value for response in Response]),
                name="known_response",
            ),
        ]
        indexes = [
            models.Index(fields=["question", "reviewer"], name="judgments_by_question"),
            models.Index(
                fields=["project", "reviewer", "created_at"], name="judgments_by_reviewer"
            ),
        ]


RESPONSE_NAMES = {
    Response.AMBIGUOUS: "Ambiguous under the current rule",
    Response.DEFECTIVE: "Defective test",
    Response.OUT_OF_SCOPE: "Outside my scope",
    Response.EXCEPTION: "Exception to the rule",
    Response.UNRESOLVED: "Leave it unresolved",
}


class Exposure(OnCase, InsertOnly):
    """This person could have seen the machine's answer to this case, or a peer's."""

    person = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)

    class Meta(InsertOnly.Meta):
        constraints = [
            HiddenWhenSealed(),
            models.UniqueConstraint(fields=["record", "field", "person"], name="exposed_once"),
        ]


class DrawnTime(InsertOnly):
    """Time spent on a drawn question. It names no case, so it counts even if that is sealed."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="+", db_index=False)
    reviewer = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    active_seconds = models.PositiveIntegerField()
    simulated = models.BooleanField()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta(InsertOnly.Meta):
        indexes = [
            models.Index(fields=["project", "reviewer", "created_at"], name="drawn_time_by_person")
        ]


class Draft(OnCase):
    """A form as it was last typed. It outlives the lease, and the authority to send it."""

    question = models.ForeignKey(Question, models.PROTECT, related_name="+", db_index=False)
    reviewer = models.ForeignKey(User, models.PROTECT, related_name="+")
    stage = models.TextField(choices=Stage)
    content = models.JSONField()
    typed_at = models.BigIntegerField()  # the browser's clock, so that a late autosave loses

    class Meta:
        constraints = [
            HiddenWhenSealed(),
            models.UniqueConstraint(fields=["question", "reviewer"], name="one_draft_each"),
        ]
