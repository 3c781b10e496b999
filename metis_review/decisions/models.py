from typing import Any

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q
from django.utils import timezone

from metis_review.database.sealing import HiddenWhenSealed
from metis_review.ledger.models import Attested
from metis_review.records.models import OnCase
from metis_review.reviews.models import Judgment, Question
from metis_review.rubrics.models import RubricVersion
from metis_review.rules.settlement import Basis


class Standing(models.TextChoices):
    ANSWERED = "answered", "Answered"
    UNRESOLVED = "unresolved", "Left unresolved"
    QUARANTINED = "quarantined", "Quarantined as a defective test"


class Ruling(OnCase, Attested):
    """What a decision and a gold version both hold."""

    standing = models.TextField(choices=Standing, default=Standing.ANSWERED)
    allowed: "ArrayField[Any, list[str]]" = ArrayField(models.TextField(), default=list)
    evidence = models.JSONField(default=list)
    found_nothing = models.BooleanField(default=False)
    rationale = models.TextField(blank=True)
    rubric = models.ForeignKey(RubricVersion, models.PROTECT, related_name="+", db_index=False)
    jurisdiction = models.TextField(blank=True)
    applies_from = models.DateField(null=True)
    applies_until = models.DateField(null=True)
    expires_on = models.DateField(null=True)
    simulated = models.BooleanField(default=False)
    supersedes = models.OneToOneField("self", models.PROTECT, related_name="successor", null=True)

    class Meta(Attested.Meta):
        abstract = True
        constraints = [
            HiddenWhenSealed(),
            models.CheckConstraint(
                condition=Q(standing="answered", allowed__len__gt=0)
                | Q(standing__in=["unresolved", "quarantined"], allowed__len=0),
                name="only_an_answered_%(class)s_allows_values",
            ),
        ]

    @property
    def expired(self) -> bool:
        return self.expires_on is not None and self.expires_on <= timezone.localdate()

    @property
    def said(self) -> str:
        return " or ".join(self.allowed) or self.get_standing_display()


BASES = {
    Basis.SINGLE: "One reviewer decided.",
    Basis.AGREED: "Independent reviewers agreed.",
    Basis.ADJUDICATED: "An adjudicator decided.",
    Basis.ADJUDICATED_BY_PARTY: (
        "The adjudicator also gave one of the judgments, as nobody else could adjudicate."
    ),
}


class Decision(Ruling):
    question = models.ForeignKey(Question, models.PROTECT, related_name="+")
    decided_by = models.ForeignKey(Judgment, models.PROTECT, related_name="+", db_index=False)
    judgment_ids: "ArrayField[Any, list[int]]" = ArrayField(models.BigIntegerField())
    basis = models.TextField(choices=[(basis.value, words) for basis, words in BASES.items()])

    rejected_interpretation = models.TextField(blank=True)
    prohibited_inference = models.TextField(blank=True)
    unresolved_facts = models.TextField(blank=True)
    follow_up_tests = models.TextField(blank=True)
    rules: "ArrayField[Any, list[str]]" = ArrayField(models.TextField(), default=list)
    tags: "ArrayField[Any, list[str]]" = ArrayField(models.TextField(), default=list)
    severity = models.TextField()
    found_defect = models.BooleanField()  # some candidate's answer was not allowed

    class Meta(Ruling.Meta):
        indexes = [
            models.Index(fields=["record", "field"], name="decisions_by_case"),
            models.Index(fields=["project", "id"], name="decisions_in_order"),
            models.Index(
                fields=["project", "id"], condition=~Q(follow_up_tests=""), name="with_follow_ups"
            ),
        ]
