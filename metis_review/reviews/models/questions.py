"""What is asked, and of whom."""

from typing import Any

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q

from metis_review.accounts.models import User
from metis_review.database.sealing import HiddenWhenSealed
from metis_review.records.models import InMatter, OnCase
from metis_review.rules.authority import Action, Scope
from pipeline.contracts import Span
from pipeline.tags import Severity


class Purpose(models.TextChoices):
    SIGNAL = "signal", "A signal raised a doubt"
    LIKELY = "likely", "It was among the likeliest errors"
    CHANCE = "chance", "Drawn at random"
    CALIBRATION = "calibration", "Calibration round"
    RULE = "rule", "The rubric changed"
    EXPIRY = "expiry", "The decision expired"
    REQUEST = "request", "A person asked"
    TRIAL = "trial", "A trial chose it"


# Until then its answer is nobody's precedent, so no other arm and no panel can meet it.
UNTIL_THE_TRIAL_ENDS = "it is decided when the trial ends"


class Question(OnCase):
    class State(models.TextChoices):
        OPEN = "open"
        SETTLED = "settled"
        WITHDRAWN = "withdrawn"

    passages = models.JSONField()
    purpose = models.TextField(choices=Purpose)
    first_duty = models.TextField(default=Action.VERIFY.value)
    rule = models.TextField(blank=True)  # the rule that a batch applies
    note = models.TextField(blank=True)  # why a person asked; shown only at the reveal
    severity = models.TextField()
    tags: "ArrayField[Any, list[str]]" = ArrayField(models.TextField(), default=list)
    priority = models.IntegerField(default=0)
    due_at = models.DateTimeField(null=True)  # only a required question has one
    sampled = models.BooleanField(default=False)  # drawn for a second opinion whatever the first
    state = models.TextField(choices=State, default=State.OPEN)
    waits_because = models.TextField(blank=True)
    dispute = models.TextField(blank=True)  # the answers that differ, to group like disputes
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            HiddenWhenSealed(),
            models.UniqueConstraint(
                fields=["record", "field"],
                include=["project", "matter"],  # so that they are counted without being read
                condition=Q(state="open"),
                name="one_open_per_case",
            ),
        ]
        indexes = [
            models.Index(fields=["record", "field"], name="questions_by_case"),
            models.Index(fields=["project", "state", "id"], name="questions_by_state"),
            models.Index(
                fields=["project", "id"],
                condition=Q(purpose="calibration"),
                name="calibration_questions",
            ),
            models.Index(
                fields=["project", "due_at"],
                condition=Q(state="open", due_at__isnull=False),
                name="questions_by_due_date",
            ),
        ]

    @property
    def required(self) -> bool:
        return self.due_at is not None

    @property
    def held_by_trial(self) -> bool:
        return self.waits_because == UNTIL_THE_TRIAL_ENDS

    @property
    def spans(self) -> list[Span]:
        return [Span(*passage) for passage in self.passages]

    @property
    def opens_at(self) -> int:
        return self.spans[0].start if self.passages else 0

    @property
    def scope(self) -> Scope:
        return Scope(self.field, self.record.jurisdiction, self.tags, Severity(self.severity))


class Lane(models.TextChoices):
    """Which screen a slot is worked on."""

    REVIEW = "review"
    BATCH = "batch"
    ADJUDICATION = "adjudication"
    BOUNDARY = "boundary"


LANES = {
    Action.VERIFY: Lane.REVIEW,
    Action.SECOND: Lane.REVIEW,
    Action.APPLY_RULE: Lane.BATCH,
    Action.ADJUDICATE: Lane.ADJUDICATION,
    Action.SET_BOUNDARY: Lane.BOUNDARY,
}


class Slot(OnCase):
    """One judgment that is owed. The queue is this table, and a finished slot is deleted."""

    # Ranks are in bands, so that one index gives the queue's whole order.
    REQUIRED = 2_000_000
    STARTED = 1_000_000

    question = models.ForeignKey(Question, models.PROTECT, related_name="slots")
    duty = models.TextField()
    lane = models.TextField(choices=Lane)
    rank = models.IntegerField()
    started = models.BooleanField(default=False)  # follows a judgment, or is meant for one person
    reserved_for = models.ForeignKey(
        User, models.PROTECT, related_name="+", null=True, db_index=False
    )
    holder = models.ForeignKey(User, models.PROTECT, related_name="+", null=True, db_index=False)
    lease_until = models.DateTimeField(null=True)  # stays set once anyone has been offered it

    # Of the person who holds it, where the query asked: see `queries.with_own_work`.
    locked: bool
    drafted: bool
    unseen: bool

    class Meta:
        constraints = [HiddenWhenSealed()]
        indexes = [
            models.Index(fields=["project", "lane", "-rank", "id"], name="the_queue"),
            models.Index(fields=["record"], name="slots_by_record"),
            models.Index(fields=["holder"], condition=Q(holder__isnull=False), name="held_slots"),
            models.Index(
                fields=["reserved_for"],
                condition=Q(reserved_for__isnull=False),
                name="reserved_slots",
            ),
        ]


class Embargo(OnCase):
    """An audit is putting this case to people, so its earlier rulings are closed to them."""

    labelling_id = models.BigIntegerField(db_index=True)

    class Meta:
        constraints = [HiddenWhenSealed()]
        indexes = [models.Index(fields=["record", "field"], name="embargoes_by_case")]


class Recusal(InMatter):
    """While they serve in a trial, this person is not offered the matter's ordinary questions."""

    person = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    below_rank = models.IntegerField()  # slots of this rank or more are still offered

    class Meta:
        constraints = [
            HiddenWhenSealed(),
            models.UniqueConstraint(fields=["person", "matter"], name="recused_once"),
        ]


class Postponement(OnCase):
    question = models.ForeignKey(Question, models.PROTECT, related_name="+", db_index=False)
    reviewer = models.ForeignKey(User, models.PROTECT, related_name="+")
    until = models.DateTimeField()

    class Meta:
        constraints = [
            HiddenWhenSealed(),
            models.UniqueConstraint(fields=["question", "reviewer"], name="postponed_once"),
        ]
