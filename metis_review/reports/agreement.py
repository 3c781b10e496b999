"""How far reviewers agreed while they were blind."""

import json
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import combinations
from typing import Any, NamedTuple

from django.contrib.postgres.aggregates import BoolOr, JSONBAgg
from django.db import connection
from django.db.models import Count, Exists, F, OuterRef, QuerySet
from django.db.models.functions import JSONArray

from metis_review.accounts.actor import Actor
from metis_review.reviews.access import readable_rulings
from metis_review.reviews.models import Judgment, Lane, Slot, Stage
from metis_review.rubrics.queries import current_rubric
from metis_review.rules.authority import Action
from metis_review.rules.settlement import Response
from metis_review.stats.agreement import Agreement, Pattern, agreement_of_patterns
from pipeline.rubric import FieldType

ALL = "All questions"
NO_TAG = "no tag"


@dataclass(frozen=True)
class Row:
    name: str
    simulated: bool
    figures: Agreement


class Said(NamedTuple):
    role: str
    reviewer: int
    answer: Hashable


Groups = dict[tuple[bool, str], Counter[Pattern]]


def past_the_blind_stage(actor: Actor) -> QuerySet[Judgment]:
    """However small a count of these is, it cannot give away an answer that is still closed."""
    peer_to_come = Slot.objects.filter(
        question=OuterRef("question"), lane__in=(Lane.REVIEW, Lane.BATCH)
    )
    answers = Judgment.objects.exclude(response=Response.OUT_OF_SCOPE)
    return readable_rulings(actor, answers).exclude(Exists(peer_to_come))


def blind_agreement(actor: Actor, since: datetime) -> tuple[list[Row], list[Row]]:
    """By the question's tag, and by pair of roles. Simulated judgments get rows of their own."""
    by_tag: Groups = defaultdict(Counter)
    by_roles: Groups = defaultdict(Counter)
    for tags, simulated, answers, questions in _patterns(actor, since):
        pattern = tuple((said.reviewer, said.answer) for said in answers)
        for name in (ALL, *(tags or [NO_TAG])):
            by_tag[simulated, name][pattern] += questions
        for one, other in combinations(answers, 2):
            pair = ((1, one.answer), (2, other.answer))
            by_roles[simulated, f"{one.role} and {other.role}"][pair] += questions
    return _rows(by_tag), _rows(by_roles)


def _rows(groups: Groups) -> list[Row]:
    return [
        Row(name, simulated, agreement_of_patterns(groups[simulated, name]))
        for simulated, name in sorted(groups)
    ]


def _patterns(actor: Actor, since: datetime) -> Iterator[tuple[list[str], bool, list[Said], int]]:
    # No two people write the same prose, and an adjudicator is asked only where others differ.
    fields = {f.id: f for f in current_rubric(actor).rubric.fields if f.type != FieldType.ANSWER}
    blind = past_the_blind_stage(actor).filter(
        stage=Stage.INITIAL, exposed=False, field__in=fields, created_at__gte=since
    )
    by_question = (
        blind.exclude(duty=Action.ADJUDICATE)
        .values("question", "field", tags=F("question__tags"))
        .annotate(
            scripted=BoolOr("simulated"),
            answers=JSONBAgg(
                JSONArray("role", "reviewer", "response", "values"), order_by=("role", "reviewer")
            ),
            people=Count("*"),
        )
        .filter(people__gt=1)
    )
    for field, tags, simulated, answers, questions in _count_alike(by_question) if fields else ():
        said = [
            Said(role, reviewer, (response, frozenset(map(fields[field].comparable, values))))
            for role, reviewer, response, values in json.loads(answers)
        ]
        yield tags, simulated, said, questions


def _count_alike(by_question: QuerySet[Any, Any]) -> list[tuple[Any, ...]]:
    """The ORM cannot group what it has already grouped."""
    inner, parameters = by_question.query.sql_with_params()
    columns = "field, tags, scripted, answers"
    with connection.cursor() as cursor:
        cursor.execute(
            f"SELECT {columns}, count(*) FROM ({inner}) AS questions GROUP BY {columns}", parameters
        )
        return list(cursor.fetchall())
