"""The project's own cases as a study."""

from collections.abc import Iterator
from dataclasses import replace

from django.db.models import Count
from more_itertools import chunked

from metis_review.accounts.actor import Actor
from metis_review.errors import BadInputError
from metis_review.gold.queries import valid_gold
from metis_review.records.models import Record
from metis_review.rubrics.queries import current_rubric
from metis_review.rules.clues import Answered
from metis_review.runs.access import access_candidate
from metis_review.runs.models import Candidate
from metis_review.runs.queries import standing_among
from metis_review.study.cases import MOST_CASES, Labelled, Material
from metis_review.workflows.case_files import CaseFiles

RECORDS_PER_BATCH = 100
SELECTED = (
    "Some of these labels are decisions from the queue, which asks about likely errors. "
    "Unless these matters were chosen in advance, the rates describe only these cases."
)


def project_material(actor: Actor, name: str) -> Material:
    """Only real records with gold on every field: the rest hold what the queue chose to ask."""
    rubric, candidate = current_rubric(actor).rubric, access_candidate(actor, name)
    fields = [field.id for field in rubric.fields]
    gold = valid_gold(actor).filter(field__in=fields, record__synthetic=False)
    whole = gold.values("record").annotate(fields=Count("*")).filter(fields=len(fields))
    most = MOST_CASES // len(fields)
    ids = list(whole.order_by("-record_id").values_list("record", flat=True)[:most])
    if not ids:
        raise BadInputError(
            "No record has gold on every field. Import people's labels for whole records, "
            "or upload a study folder."
        )
    unanswered: list[str] = []
    material = Material.of(rubric, _labelled(actor, candidate, sorted(ids), unanswered), ())
    warnings = [SELECTED] * gold.filter(record__in=ids, decision__isnull=False).exists()
    warnings += [f"Only the latest {most:,} labelled records were used."] * (len(ids) == most)
    return replace(material, unscored=[*material.unscored, *unanswered], warnings=warnings)


def _labelled(
    actor: Actor, candidate: Candidate, record_ids: list[int], unanswered: list[str]
) -> Iterator[Labelled]:
    for files, record, field, answered in answers_on(actor, candidate, record_ids):
        if answered:
            allowed = files.gold[record.pk, field].allowed
            yield Labelled(record.key, record.matter.key, answered, allowed)
        else:
            unanswered.append(record.matter.key)


def answers_on(
    actor: Actor, candidate: Candidate, record_ids: list[int]
) -> Iterator[tuple[CaseFiles, Record, str, Answered | None]]:
    """Every field of these records, with the candidate's standing answer if it has one."""
    for some in chunked(record_ids, RECORDS_PER_BATCH):
        files = CaseFiles(actor, some)
        for record in map(files.records.__getitem__, some):
            for field in files.rubric.fields:
                case = record.pk, field.id
                mine = (a for a in files.attempts[case] if a.candidate_id == candidate.pk)
                standing = standing_among(mine)
                yield files, record, field.id, files.answered(standing[0]) if standing else None
