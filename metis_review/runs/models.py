from decimal import Decimal
from functools import cached_property
from typing import Any, TypeVar

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q

from metis_review.accounts.models import Project
from metis_review.database.sealing import HiddenWhenSealed
from metis_review.ledger.models import Attested
from metis_review.records.models import OnCase
from metis_review.rubrics.models import RubricVersion
from metis_review.work.actions import BULK
from pipeline import candidates, judges
from pipeline.configuration import Config
from pipeline.contracts import Answer, Check, Outcome
from pipeline.judges.judge import SWAP_SHARE


def dollars() -> "models.DecimalField[Decimal, Decimal]":
    return models.DecimalField(max_digits=16, decimal_places=8, default=Decimal(0))


class Machine(Attested):
    """One exact version of an agent or a judge. Without a config, its answers are imported."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="+", db_index=False)
    name = models.TextField()
    config = models.JSONField(null=True)
    config_digest = models.TextField()

    class Meta(Attested.Meta):
        abstract = True
        constraints = [
            models.UniqueConstraint(fields=["project", "name"], name="one_%(class)s_per_name")
        ]

    @property
    def settings(self) -> Config | None:
        raise NotImplementedError

    @property
    def backend(self) -> str:
        return str(self.config["backend"]) if self.config else "imported"

    @property
    def outdated(self) -> bool:
        """Our prompts or code have changed since, so what would run is no longer this version."""
        return self.settings is not None and self.settings.digest() != self.config_digest


M = TypeVar("M", bound=Machine)


class Candidate(Machine):
    upload = models.TextField(blank=True)  # in storage: the zip that holds a command's files

    @cached_property
    def settings(self) -> candidates.CandidateConfig | None:
        return candidates.parse_config(self.config) if self.config else None


class Judge(Machine):
    @cached_property
    def settings(self) -> judges.JudgeConfig | None:
        return judges.parse_config(self.config) if self.config else None


class Run(models.Model):
    """A candidate answers cases; or a judge rates its answers, or weighs them against a rival's."""

    class State(models.TextChoices):
        RUNNING = "running"
        DONE = "done"
        HELD = "held"
        CANCELLED = "cancelled"

    project = models.ForeignKey(Project, models.PROTECT, related_name="+")
    candidate = models.ForeignKey(Candidate, models.PROTECT, related_name="runs")
    judge = models.ForeignKey(Judge, models.PROTECT, related_name="+", null=True)
    rival = models.ForeignKey(Candidate, models.PROTECT, related_name="+", null=True)
    rubric = models.ForeignKey(RubricVersion, models.PROTECT, related_name="+", db_index=False)

    cases = models.JSONField(default=list)  # chosen [record id, field] pairs; none is every case
    variants = models.BooleanField(default=False)
    repeats = models.PositiveIntegerField(default=1)
    swap_share = models.FloatField(default=SWAP_SHARE)  # of pairs, shown in both orders
    sealed = models.BooleanField(default=False)  # only the evaluator executes it, or knows of it
    then_judges: "ArrayField[Any, list[int]]" = ArrayField(models.BigIntegerField(), default=list)

    state = models.TextField(choices=State, default=State.RUNNING)
    held_because = models.TextField(blank=True)
    counted = models.BooleanField(default=True)  # else the worker has yet to set total and estimate
    total = models.PositiveBigIntegerField()
    done = models.PositiveBigIntegerField(default=0)
    results = models.JSONField(default=dict)  # how many of each outcome, verdict or winner
    last_record_id = models.BigIntegerField()  # records imported later belong to a later run
    reached_record_id = models.BigIntegerField(default=0)
    created_at = models.DateTimeField(auto_now_add=True)
    ended_at = models.DateTimeField(null=True)

    estimate = dollars()
    budget = dollars()
    spent = dollars()
    pledged = dollars()  # the most that calls under way can add to `spent`
    lost = dollars()  # what was pledged when a worker died, which may or may not have been billed

    @property
    def machine(self) -> Candidate | Judge:
        return self.judge or self.candidate

    @property
    def is_bulk(self) -> bool:
        """Then it and the checks of its answers wait for other work."""
        return self.total > BULK

    @property
    def unfinished(self) -> bool:
        return self.state in (Run.State.RUNNING, Run.State.HELD)

    @property
    def progress(self) -> str:
        if not self.counted and self.unfinished:
            return "counting the cases"
        return f"{self.done:,} of {self.total:,} cases"

    @property
    def title(self) -> str:
        if self.judge is None:
            return f"{self.candidate.name} answers"
        if self.rival is None:
            return f"{self.judge.name} rates {self.candidate.name}"
        return f"{self.judge.name} weighs {self.candidate.name} against {self.rival.name}"


class Attempt(OnCase, Attested):
    """Inserted when it ends, whatever its outcome."""

    candidate = models.ForeignKey(Candidate, models.PROTECT, related_name="+", db_index=False)
    run = models.ForeignKey(Run, models.PROTECT, related_name="attempts", null=True, db_index=False)
    repeat = models.PositiveIntegerField(default=1)

    outcome = models.TextField()
    label = models.TextField(blank=True)
    rationale = models.TextField(blank=True)
    evidence = models.JSONField(default=list)
    retrieved = models.JSONField(default=list)
    trajectory = models.JSONField(default=list)
    status = models.TextField(blank=True)
    ambiguous = models.BooleanField(default=False)
    rule = models.TextField(blank=True)
    calls = models.PositiveIntegerField(null=True)
    tokens = models.PositiveBigIntegerField(default=0)
    seconds = models.FloatField(default=0)
    cost = dollars()
    metadata = models.JSONField(default=dict)

    class Meta(Attested.Meta):
        constraints = [
            HiddenWhenSealed(),
            models.UniqueConstraint(
                fields=["record", "field", "candidate", "repeat"], name="one_attempt_per_repeat"
            ),
            models.CheckConstraint(
                condition=Q(outcome__in=[outcome.value for outcome in Outcome]),
                name="known_outcome",
            ),
        ]
        indexes = [
            models.Index(fields=["candidate", "id"], name="attempts_by_candidate"),
            models.Index(fields=["run", "id"], name="attempts_by_run"),
            # The rare ones, which a filter would otherwise seek among all the rest.
            models.Index(
                fields=["candidate", "outcome", "id"],
                condition=~Q(outcome=Outcome.ANSWERED.value),
                name="attempts_without_an_answer",
            ),
            models.Index(
                fields=["candidate", "status", "id"],
                condition=~Q(status=""),
                name="attempts_by_status",
            ),
            models.Index(fields=["project", "id"], name="attempts_in_order"),
        ]

    @staticmethod
    def columns(answer: Answer) -> dict[str, Any]:
        """An answer's own values, without the field that it answers."""
        given = answer.model_dump(mode="json", include=set(ANSWER_COLUMNS), exclude_defaults=True)
        columns = (column for column in Attempt._meta.fields if column.name in ANSWER_COLUMNS)
        defaults = {column.name: column.get_default() for column in columns}
        # As an import would store them, so that an export comes back unchanged.
        trimmed = {"label": answer.label.strip(), "rationale": answer.rationale.strip()}
        exact = {"outcome": answer.outcome.value, "cost": round(answer.cost, 8)}
        return defaults | given | trimmed | exact

    def answer(self) -> Answer:
        stored = {name: getattr(self, name) for name in ANSWER_COLUMNS}
        return Answer.model_validate(stored | {"field": self.field, "status": self.status or None})

    @property
    def answered(self) -> bool:
        return self.outcome == Outcome.ANSWERED


ANSWER_COLUMNS = [name for name in Answer.model_fields if name != "field"]


class Inspection(OnCase, Attested):
    """Every validator's result for one attempt."""

    attempt = models.OneToOneField(Attempt, models.PROTECT, related_name="inspection")
    results = models.JSONField()

    class Meta(Attested.Meta):
        constraints = [HiddenWhenSealed()]

    @property
    def checks(self) -> list[Check]:
        return [Check.model_validate(result) for result in self.results]


class Rating(OnCase, Attested):
    attempt = models.ForeignKey(Attempt, models.PROTECT, related_name="ratings", db_index=False)
    judge = models.ForeignKey(Judge, models.PROTECT, related_name="+")
    run = models.ForeignKey(Run, models.PROTECT, related_name="+", null=True, db_index=False)
    criterion = models.TextField(blank=True)
    verdict = models.TextField()
    reason = models.TextField(blank=True)
    evidence = models.JSONField(default=list)
    probability = models.FloatField(null=True)
    metadata = models.JSONField(default=dict)

    class Meta(Attested.Meta):
        constraints = [
            HiddenWhenSealed(),
            models.UniqueConstraint(
                fields=["attempt", "judge", "criterion"], name="one_rating_per_criterion"
            ),
        ]

    @property
    def tags(self) -> list[str]:
        """An imported rating's metadata may hold anything under that name."""
        given = self.metadata.get("tags")
        return [str(tag) for tag in given] if isinstance(given, list) else []


class Preference(OnCase, Attested):
    """Which of two answers a judge found better. `winner` names them as stored, not as shown."""

    judge = models.ForeignKey(Judge, models.PROTECT, related_name="+")
    first = models.ForeignKey(Attempt, models.PROTECT, related_name="+", db_index=False)
    second = models.ForeignKey(Attempt, models.PROTECT, related_name="+", db_index=False)
    run = models.ForeignKey(Run, models.PROTECT, related_name="+", null=True, db_index=False)
    winner = models.TextField()
    showings = models.JSONField()  # one, or two in opposite orders

    class Meta(Attested.Meta):
        constraints = [
            HiddenWhenSealed(),
            models.UniqueConstraint(fields=["first", "second", "judge"], name="weighed_once"),
        ]


class Signal(OnCase, Attested):
    attempt = models.ForeignKey(Attempt, models.PROTECT, related_name="signals", db_index=False)
    kind = models.TextField()
    source = models.TextField(blank=True)
    detail = models.TextField()
    tags: "ArrayField[Any, list[str]]" = ArrayField(models.TextField())
    severity = models.TextField()

    class Meta(Attested.Meta):
        constraints = [
            HiddenWhenSealed(),
            models.UniqueConstraint(fields=["attempt", "kind", "source"], name="raised_once"),
        ]
        indexes = [
            models.Index(fields=["project", "id"], name="signals_in_order"),
            models.Index(
                fields=["project", "attempt"],
                condition=Q(severity="critical"),
                name="critical_signals",
            ),
        ]
