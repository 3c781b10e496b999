"""What follows a final judgment: another judgment, or a decision and a gold version."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from django.db.models import QuerySet
from more_itertools import first

from metis_review.accounts.actor import Actor
from metis_review.accounts.models import Reading
from metis_review.database.prepared import prepared
from metis_review.decisions.actions import record_decision
from metis_review.gold.actions.promoting import promote
from metis_review.gold.models import GoldVersion
from metis_review.gold.queries import history
from metis_review.ledger.recording import action
from metis_review.reviews.actions import asking
from metis_review.reviews.models import Judgment, Purpose, Question, Slot
from metis_review.reviews.queries import judgments_on, standing_finals
from metis_review.rubrics.queries import current_rubric
from metis_review.rules import signals
from metis_review.rules.authority import Action
from metis_review.rules.policy import Policy
from metis_review.rules.settlement import Need, Opinion, Response, Settled, Stakes, next_step
from metis_review.runs.actions.signalling import raise_signals
from metis_review.runs.models import Attempt
from metis_review.runs.queries import attempts_on, standing_among
from pipeline.rubric import Field, FieldType
from pipeline.tags import Severity, worst


@prepared
def gold_history(*, question: Question) -> QuerySet[GoldVersion]:
    return history(question)


@prepared
def _attempts(*, question: Question) -> QuerySet[Attempt]:
    return attempts_on(question).defer("trajectory", "retrieved", "metadata")


@dataclass(frozen=True)
class Situation:
    """A question, and what machines and gold say about its case."""

    question: Question
    field: Field
    attempts: Sequence[Attempt]
    history: list[GoldVersion]  # newest first

    @classmethod
    def of(cls, actor: Actor, question: Question) -> Self:
        field = current_rubric(actor).rubric.field(question.field)
        attempts = standing_among(_attempts(question=question))
        return cls(question, field, attempts, gold_history(question=question))

    @property
    def gold(self) -> GoldVersion | None:
        return first(self.history, None)

    @property
    def last_decision_id(self) -> int | None:
        """Every decision leaves a gold version."""
        return first((each.decision_id for each in self.history if each.decision_id), None)

    @cached_property
    def labels(self) -> list[str]:
        return list(dict.fromkeys(attempt.label for attempt in self.attempts if attempt.answered))

    def rejected_labels(self, allowed: Collection[str]) -> list[str]:
        return [label for label in self.labels if allowed and not self.field.allows(allowed, label)]

    def tags(self, finals: Sequence[Judgment], allowed: Collection[str]) -> set[str]:
        """Those that the reviewers left ticked, and those that the error itself shows."""
        ticked = {tag for final in finals for tag in final.findings.get("tags", [])}
        shown = {
            t for label in self.labels for t in signals.tags_of_error(self.field, label, allowed)
        }
        tags = (ticked or set(self.question.tags)) | shown
        return tags - {"unclassified"} or tags

    def stakes(self, tags: Collection[str], policy: Policy) -> Stakes:
        new_tags = set(tags) - set(self.question.tags)
        return Stakes(
            severity=worst([self.question.severity, policy.severity_of(new_tags)]),
            machine_answers=frozenset(map(self.field.comparable, self.labels)),
            gold=self.comparable(self.gold.allowed) if self.gold and self.gold.valid else None,
            sampled=self.question.sampled,
        )

    def comparable(self, values: Collection[str]) -> frozenset[str]:
        if self.field.type == FieldType.ANSWER:
            # No two people write the same prose. They agree if they accept the same machines'.
            values = [label for label in self.labels if self.field.allows(values, label)]
        return frozenset(map(self.field.comparable, values))

    def opinion(self, final: Judgment) -> Opinion:
        return Opinion(
            reviewer=final.reviewer_id,
            duty=Action(final.duty),
            response=Response(final.response),
            answer=self.comparable(final.values),
            changed=final.changed,
            decides_up_to=Severity(final.decides_up_to),
            seconds_gold=self.is_independent_of_gold(final),
        )

    def is_independent_of_gold(self, judgment: Judgment) -> bool:
        """Whoever judged a case before is exposed to it. An imported label may be their own."""
        gold, asked_at = self.gold, self.question.created_at
        if not (gold and gold.decision_id and gold.created_at < asked_at) or judgment.exposed:
            return False
        # Until its case was asked again, the label was a precedent that anyone could read.
        read = Reading.objects.filter(
            project_id=gold.project_id,
            user_id=judgment.reviewer_id,
            at__range=(gold.created_at, asked_at),
            record_ids__contains=[gold.record_id],
        )
        return gold.rubric_id == judgment.rubric_id and not read.exists()


@action
def advance(
    actor: Actor, question: Question, judgments: Sequence[Judgment] | None = None
) -> GoldVersion | Need:
    """The caller holds the lock on the record, and may have all the question's judgments."""
    first_duty = Action(question.first_duty)
    if question.held_by_trial:
        return Need(first_duty, question.waits_because)
    if question.purpose == Purpose.CALIBRATION and _others_still_to_answer(question):
        return Need(first_duty, "others in the calibration round have yet to answer")
    situation = Situation.of(actor, question)
    standing = standing_finals(judgments or judgments_on(question=question))
    finals = [final for final in standing if final.response != Response.OUT_OF_SCOPE]
    tags = situation.tags(finals, finals[-1].values if finals else [])
    stakes = situation.stakes(tags, actor.policy)
    opinions = {situation.opinion(final): final for final in finals}
    step = next_step(list(opinions), stakes, first_duty)
    if isinstance(step, Settled):
        return _settle(actor, situation, finals, opinions[step.by], step, tags, stakes.severity)
    differing = {final.said for final in finals} if step.duty == Action.ADJUDICATE else set()
    if stakes.severity == Severity.CRITICAL:
        question.severity = (
            stakes.severity.value
        )  # so that only someone senior enough is offered it
    asking.wait_for(actor, question, step, _dispute(situation.field, differing))
    return step


def _others_still_to_answer(question: Question) -> bool:
    return Slot.objects.filter(question=question, reserved_for__isnull=False).exists()


def _dispute(field: Field, differing: Collection[str]) -> str:
    """Free values seldom repeat and would quote the record, so they share one group."""
    return " / ".join(sorted(differing)) if field.is_choice else ""


def _settle(
    actor: Actor,
    situation: Situation,
    finals: Sequence[Judgment],
    deciding: Judgment,
    settled: Settled,
    tags: Collection[str],
    severity: Severity,
) -> GoldVersion:
    question, field = situation.question, situation.field
    rejected = situation.rejected_labels(deciding.values)
    rules = current_rubric(actor).rubric.rules_for(field.id)
    decision = record_decision(
        actor,
        question,
        finals,
        deciding,
        settled.basis,
        supersedes_id=situation.last_decision_id,
        tags=tags,
        severity=severity,
        rules=[rule.id for rule in rules if rule.id == question.rule or set(rule.tags) & set(tags)],
        rejected=rejected,
    )
    version = promote(actor, decision, situation.gold, _why_it_supersedes(question, finals))
    asking.close([question], Question.State.SETTLED)
    if rejected:
        doubts = (
            (attempt, doubt)
            for attempt in situation.attempts
            if attempt.answered
            for doubt in signals.from_gold(
                actor.policy, field, attempt.label, version.allowed, version.number
            )
        )
        raise_signals(actor, doubts)
    return version


def _why_it_supersedes(question: Question, finals: Sequence[Judgment]) -> str:
    if corrections := [final.change_reason for final in finals if final.supersedes_id]:
        return f"A reviewer reopened it: {corrections[-1]}"
    detail = question.note or (question.rule and f"rule {question.rule}")
    return question.get_purpose_display() + (f": {detail}" if detail else ".")
