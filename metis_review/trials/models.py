from functools import cached_property
from typing import Any

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q

from metis_review.accounts.models import PolicyVersion, Project, User
from metis_review.audits.models import Labelling
from metis_review.database.sealing import HiddenWhenSealed
from metis_review.ledger.models import Attested
from metis_review.records.models import OnCase
from metis_review.reviews.models import Judgment, Question
from metis_review.rubrics.models import RubricVersion
from metis_review.rules.clues import Clues, tags_of_error
from metis_review.runs.models import Candidate
from metis_review.trials.protocol import Protocol


class Trial(Attested):
    """What was registered. Like all evidence, it can never change."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="+")
    author = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    candidate = models.ForeignKey(Candidate, models.PROTECT, related_name="+", db_index=False)
    rubric = models.ForeignKey(RubricVersion, models.PROTECT, related_name="+", db_index=False)
    policy = models.ForeignKey(PolicyVersion, models.PROTECT, related_name="+", db_index=False)
    labelling = models.OneToOneField(Labelling, models.PROTECT, related_name="trial")
    content = models.JSONField()
    seed = models.BigIntegerField()
    last_gold_id = models.BigIntegerField()  # the queue's history ends here

    @cached_property
    def protocol(self) -> Protocol:
        return Protocol.model_validate(self.content)


class Stage(models.TextChoices):
    ASSIGNING = "assigning", "assigning matters"
    REVIEWING = "reviewing", "under review"
    AUDITING = "auditing", "with the panel"
    DONE = "done", "concluded"
    ABANDONED = "abandoned"


ENDED = (Stage.DONE, Stage.ABANDONED)


class Progress(models.Model):
    """How far a trial has got. Whoever moves it on locks this row first."""

    trial = models.OneToOneField(Trial, models.PROTECT, related_name="progress")
    stage = models.TextField(choices=Stage, default=Stage.ASSIGNING)
    cut_short: "ArrayField[Any, list[str]]" = ArrayField(models.TextField(), default=list)
    abandoned_because = models.TextField(blank=True)
    compute_seconds = models.JSONField(default=dict)  # by arm
    at = models.DateTimeField(auto_now=True)

    @property
    def has_ended(self) -> bool:
        return self.stage in ENDED


class Assignment(Attested):
    """Which matters went to which arm, vouched for before anyone reviewed one."""

    trial = models.OneToOneField(Trial, models.PROTECT, related_name="assignment")
    arms = models.JSONField()  # by arm: {matter_ids, unscored, tokens, dollars}


class TrialCase(OnCase):
    """A case as it stood when its matter was assigned, and what its arm did with it."""

    trial = models.ForeignKey(Trial, models.PROTECT, related_name="cases", db_index=False)
    arm = models.TextField()
    answer = models.TextField()
    known = models.JSONField()  # its clues

    question = models.ForeignKey(Question, models.PROTECT, "+", null=True, db_index=False)
    shares: "ArrayField[Any, list[str]]" = ArrayField(models.TextField(), default=list)
    # The first final one stands, whatever is corrected later.
    judgment = models.ForeignKey(Judgment, models.PROTECT, "+", null=True, db_index=False)
    seconds = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [
            HiddenWhenSealed(),
            models.UniqueConstraint(
                fields=["trial", "arm", "record", "field"], name="assigned_once"
            ),
        ]
        indexes = [
            models.Index(
                fields=["trial"],
                condition=Q(question__isnull=False, judgment=None),
                name="asked_in_a_trial",
            )
        ]

    @cached_property
    def clues(self) -> Clues:
        return Clues.model_validate(self.known)

    @property
    def said(self) -> list[str]:
        """The labels that its arm's reviewer allowed, if there was one and they gave any."""
        return self.judgment.values if self.judgment else []

    def error_by(self, allowed: list[str]) -> tuple[str, ...]:
        """The tags of its error according to these labels. With no label, there is none."""
        field = self.trial.rubric.rubric.field(self.field)
        return tags_of_error(field, self.answer, allowed) if allowed else ()


class TrialResult(Attested):
    trial = models.OneToOneField(Trial, models.PROTECT, related_name="result")
    content = models.JSONField()
