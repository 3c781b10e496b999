"""A new boundary: a rubric version, and a second look at the gold that it touches."""

from collections.abc import Collection
from dataclasses import dataclass

from django.db.models import QuerySet
from more_itertools import chunked

from metis_review.accounts.actor import Actor
from metis_review.database import locks
from metis_review.decisions.models import Standing
from metis_review.gold.models import GoldVersion, Recheck
from metis_review.gold.queries import current_gold, last_version_id
from metis_review.ledger.recording import action, record
from metis_review.records.queries import superseded
from metis_review.reviews.actions import asking
from metis_review.reviews.actions.asking import Ask
from metis_review.reviews.models import Lane, Purpose, Question
from metis_review.rubrics.actions import approve_rubric
from metis_review.rubrics.models import RubricVersion
from metis_review.rubrics.queries import current_rubric
from metis_review.rules.authority import Action
from metis_review.rules.settlement import Need
from metis_review.work.actions import owe
from metis_review.workflows.asking import CASES_PER_BATCH, ask_again
from pipeline.rubric import Rubric, Rule
from pipeline.tags import Severity


@dataclass(frozen=True)
class Reach:
    """Which gold a change touches. An empty list of answers, or no words, narrows nothing."""

    fields: Collection[str]
    answers: Collection[str] = ()
    words: str = ""


def touched_gold(actor: Actor, reach: Reach) -> QuerySet[GoldVersion]:
    gold = current_gold(actor).filter(~superseded(), field__in=reach.fields)
    gold = gold.exclude(standing=Standing.QUARANTINED)
    if reach.answers:
        gold = gold.filter(allowed__overlap=list(reach.answers))
    if reach.words:
        gold = gold.filter(record__text__icontains=reach.words)
    return gold


@action
def approve_change(
    actor: Actor,
    rubric: Rubric,
    reason: str,
    reach: Reach,
    *,
    based_on: int,
    rule: str = "",
    same_meaning: Collection[str] = (),
) -> RubricVersion:
    """`rule` is the one that a batch should apply, if there is one."""
    version = approve_rubric(actor, rubric, reason, based_on=based_on, same_meaning=same_meaning)
    if reach.fields:
        recheck = Recheck.objects.create(
            project=actor.project,
            rubric=version,
            rule=rule,
            fields=list(reach.fields),
            answers=list(reach.answers),
            words=reach.words,
            last_version_id=last_version_id(actor),
        )
        owe(actor.project_id, "review_again", recheck_id=recheck.pk)
        record(actor, "gold.reopened", recheck)
    return version


def review_again(actor: Actor, recheck_id: int) -> None:
    """The change reaches behind the attorney's own walls too; others will answer there."""
    recheck = Recheck.objects.get(pk=recheck_id)
    touched = touched_gold(actor, Reach(recheck.fields, recheck.answers, recheck.words))
    ids = touched.filter(pk__lte=recheck.last_version_id).values_list("pk", flat=True)
    duty = Action.APPLY_RULE if recheck.rule else Action.VERIFY
    for some in chunked(ids.order_by("record_id").iterator(), CASES_PER_BATCH):
        ask_again(actor, some, purpose=Purpose.RULE, duty=duty, rule=recheck.rule)


@action
def approve_rule(
    actor: Actor, rule: Rule, reach: Reach, settles: Collection[Question], *, based_on: int
) -> RubricVersion:
    """The open questions that the rule settles join its batch."""
    rubric = current_rubric(actor).rubric.with_rule(rule)
    version = approve_change(
        actor, rubric, f"Rule {rule.id}.", reach, based_on=based_on, rule=rule.id
    )
    waiting = _still_waiting(actor, settles)
    asking.withdraw(actor, waiting)
    asking.open_questions(actor, [_under(rule, question) for question in waiting])
    return version


@action
def rule_on_the_case(actor: Actor, question: Question) -> None:
    """No new rule is needed: the case goes to adjudication under the rubric as it stands."""
    for waiting in _still_waiting(actor, [question]):
        asking.wait_for(actor, waiting, Need(Action.ADJUDICATE, "no new rule is needed"))
        record(actor, "question.sent_to_adjudication", waiting)


def _still_waiting(actor: Actor, questions: Collection[Question]) -> list[Question]:
    locks.take_records(actor.project_id, {question.record_id for question in questions})
    waiting = Question.objects.filter(
        pk__in=[question.pk for question in questions],
        slots__lane__in=[Lane.BOUNDARY, Lane.ADJUDICATION],
    )
    for question in (found := list(waiting.select_related("record"))):
        actor.require(Action.SET_BOUNDARY, question.scope)
    return found


def _under(rule: Rule, question: Question) -> Ask:
    return Ask(
        question.record,
        question.field,
        question.spans,
        purpose=Purpose.RULE,
        required=True,
        severity=Severity(question.severity),
        tags=question.tags,
        priority=question.priority,
        duty=Action.APPLY_RULE,
        rule=rule.id,
    )
