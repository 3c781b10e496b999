"""What is closed to someone who judges, until they have locked their own answer or looked."""

from typing import TypeVar

from django.db.models import Exists, OuterRef, Q, QuerySet, Value
from django.http import Http404
from django.shortcuts import get_object_or_404

from metis_review.accounts.actor import Actor
from metis_review.database.lookups import none_of
from metis_review.database.prepared import prepared
from metis_review.records.access import visible
from metis_review.records.models import OnCase
from metis_review.reviews.models import Embargo, Exposure, Judgment, Question, Stage

Row = TypeVar("Row", bound=OnCase)

NEVER = Q(Value(False))
THIS_CASE = {"record_id": OuterRef("record_id"), "field": OuterRef("field")}


def answers_closed(actor: Actor) -> Q:
    """A condition on rows about a case: may the actor not yet see machines' or peers' answers?"""
    if not actor.judges:
        return NEVER
    return Q(~Exists(_exposures(actor)))


def unseen_by(actor: Actor) -> Q:
    """Whether the actor is still blind on each row's case. For a few rows, found by key."""
    return none_of(_exposures(actor))


def _exposures(actor: Actor) -> QuerySet[Exposure]:
    return Exposure.objects.filter(person_id=actor.user_id, **THIS_CASE)


def ruling_closed(actor: Actor) -> Q:
    """A ruling is a precedent that all may read, except while its case is being asked again."""
    if not actor.judges:
        return NEVER
    asked_again = Question.objects.filter(state=Question.State.OPEN, **THIS_CASE)
    audited = Embargo.objects.filter(**THIS_CASE)
    return Q(Exists(asked_again) | Exists(audited), answers_closed(actor))


def closed_to(actor: Actor, case: OnCase) -> bool:
    """`answers_closed` for one case."""
    seen = Exposure.objects.filter(record_id=case.record_id, field=case.field)
    return actor.judges and not seen.filter(person_id=actor.user_id).exists()


def readable_answers(actor: Actor, rows: QuerySet[Row]) -> QuerySet[Row]:
    """Attempts, ratings, signals or judgments that the actor may see."""
    rows = visible(actor, rows)
    # Not by excluding `answers_closed`: only this form lets PostgreSQL start from their exposures.
    return rows.filter(Exists(_exposures(actor))) if actor.judges else rows


def readable_rulings(actor: Actor, rows: QuerySet[Row]) -> QuerySet[Row]:
    """Decisions or gold that the actor may see."""
    return visible(actor, rows).exclude(ruling_closed(actor))


def access_question(actor: Actor, question_id: int) -> Question:
    for question in _question(actor, question_id=question_id):
        return question
    raise Http404


@prepared
def _question(actor: Actor, *, question_id: int) -> QuerySet[Question]:
    return visible(actor, Question.objects.select_related("record")).filter(pk=question_id)


def access_own_final(actor: Actor, judgment_id: int) -> Judgment:
    mine = Judgment.objects.filter(reviewer_id=actor.user_id, stage=Stage.FINAL)
    judgments = visible(actor, mine.select_related("question__record", "initial"))
    return get_object_or_404(judgments, pk=judgment_id)
