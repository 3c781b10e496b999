"""Candidates against gold. These are counts of known cases, never a rate for a population."""

from collections.abc import Iterable, Iterator
from enum import StrEnum

from django.db.models import QuerySet
from more_itertools import chunked

from metis_review.accounts.actor import Actor
from metis_review.decisions.models import Standing
from metis_review.gold.models import GoldVersion, ModelLabel
from metis_review.records.models import Partition, Record
from metis_review.records.queries import project_records
from metis_review.runs.grading import is_right
from metis_review.runs.models import Attempt, Candidate
from metis_review.runs.queries import Gist, standing_among
from pipeline.rubric import Field, Rubric

BATCH = 2000
RECORDS_PER_BATCH = 200


class Score(StrEnum):
    RIGHT = "right"
    WRONG = "wrong"
    NO_ANSWER = "no_answer"  # it ran and failed, or abstained where it should not
    NOT_RUN = "not_run"
    UNRESOLVED = "unresolved"
    QUARANTINED = "quarantined"


def score(field: Field, gold: GoldVersion | ModelLabel, attempt: Attempt | Gist | None) -> Score:
    if isinstance(gold, GoldVersion) and gold.standing != Standing.ANSWERED:
        return Score(gold.standing)
    if attempt is None:
        return Score.NOT_RUN
    if is_right(field, gold.allowed, attempt):
        return Score.RIGHT
    return Score.WRONG if attempt.answered else Score.NO_ANSWER


def declared_set(actor: Actor) -> QuerySet[Record]:
    """The real development records. Only labels on all of them make a rate."""
    return project_records(actor).filter(matter__partition=Partition.DEVELOPMENT)


def in_batches(records: QuerySet[Record]) -> Iterator[list[Record]]:
    """Without their text, and with no query that outlasts its batch."""
    columns = ("key", "title", "doc_type", "jurisdiction", "matter__key")
    ordered, last = records.select_related("matter").only(*columns).order_by("id"), 0
    while batch := list(ordered.filter(pk__gt=last)[:RECORDS_PER_BATCH]):
        yield batch
        last = batch[-1].pk


def answers_on(
    record_ids: Iterable[int], candidates: Iterable[Candidate]
) -> dict[tuple[int, int, str], Gist]:
    """The standing attempts by candidate, record and field."""
    attempts = Attempt.objects.filter(candidate__in=candidates, record_id__in=record_ids)
    standing = standing_among(map(Gist._make, attempts.values_list(*Gist._fields)))
    return {(each.candidate_id, *each.case_key): each for each in standing}


def scored(
    rubric: Rubric, gold: QuerySet[GoldVersion], *candidates: Candidate
) -> Iterator[tuple[GoldVersion, list[Score]]]:
    """Every version on a real record, with each candidate's score. None leaves the denominator."""
    gold = gold.filter(record__synthetic=False)
    fields = {field.id: field for field in rubric.fields}
    versions = gold.filter(field__in=fields).order_by("record_id")
    versions = versions.only("record", "matter", "field", "allowed", "standing")
    for batch in chunked(versions.iterator(BATCH), BATCH):
        answers = answers_on({version.record_id for version in batch}, candidates)
        for version in batch:
            given = (answers.get((candidate.pk, *version.case_key)) for candidate in candidates)
            yield version, [score(fields[version.field], version, attempt) for attempt in given]
