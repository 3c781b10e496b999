"""Candidates against gold. These are counts of known cases, never a rate for a population."""

from collections import Counter
from collections.abc import Iterator
from enum import StrEnum

from django.db.models import QuerySet
from more_itertools import chunked

from metis_review.decisions.models import Standing
from metis_review.gold.models import GoldVersion
from metis_review.runs.models import Attempt, Candidate
from metis_review.runs.queries import standing_among
from pipeline.contracts import Outcome
from pipeline.rubric import Field, Rubric

BATCH = 2000


class Score(StrEnum):
    RIGHT = "right"
    WRONG = "wrong"
    NO_ANSWER = "no_answer"  # it ran and failed, or abstained where it should not
    NOT_RUN = "not_run"
    UNRESOLVED = "unresolved"
    QUARANTINED = "quarantined"


def score(field: Field, gold: GoldVersion, attempt: Attempt | None) -> Score:
    if gold.standing != Standing.ANSWERED:
        return Score(gold.standing)
    if attempt is None:
        return Score.NOT_RUN
    if attempt.answered:
        return Score.RIGHT if field.allows(gold.allowed, attempt.label) else Score.WRONG
    may_abstain = attempt.outcome == Outcome.ABSTAINED and field.abstention in gold.allowed
    return Score.RIGHT if may_abstain else Score.NO_ANSWER


def scored(
    rubric: Rubric, gold: QuerySet[GoldVersion], *candidates: Candidate, variants: bool = False
) -> Iterator[tuple[GoldVersion, list[Score]]]:
    """Every version, with each candidate's score on it. No case leaves the denominator.

    Real records and variants never share a score, so it is of the one kind or the other.
    """
    gold = gold.filter(record__synthetic=variants)
    fields = {field.id: field for field in rubric.fields}
    versions = gold.only("record", "matter", "field", "allowed", "standing").order_by("record_id")
    for batch in chunked(versions.iterator(BATCH), BATCH):
        attempts = Attempt.objects.filter(
            candidate__in=candidates, record_id__in={version.record_id for version in batch}
        ).only("candidate", "record", "field", "repeat", "outcome", "label")
        answers = {(each.candidate_id, *each.case_key): each for each in standing_among(attempts)}
        for version in batch:
            given = (answers.get((candidate.pk, *version.case_key)) for candidate in candidates)
            yield version, [score(fields[version.field], version, attempt) for attempt in given]


def tally(
    rubric: Rubric, gold: QuerySet[GoldVersion], candidate: Candidate
) -> dict[str, Counter[str]]:
    """By kind of field, since features and outcomes never share a score."""
    kinds = {field.id: field.kind for field in rubric.fields}
    tallies: dict[str, Counter[str]] = {}
    for version, (result,) in scored(rubric, gold, candidate):
        tallies.setdefault(kinds[version.field], Counter())[result] += 1
    return tallies
