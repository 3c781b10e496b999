"""The release suite (E3) on development data. It gives counts of known cases, and never a rate."""

from collections import Counter
from collections.abc import Iterator
from typing import Any, TypeVar

from django.db.models import Exists, OuterRef, Q, QuerySet
from more_itertools import chunked

from metis_review.accounts.actor import Actor
from metis_review.escalations.exports import records_to_answer
from metis_review.escalations.queries import exhibits_of, release_suite
from metis_review.gold.models import GoldVersion
from metis_review.gold.queries import valid_gold
from metis_review.records.models import Partition
from metis_review.records.queries import project_records
from metis_review.reviews.access import THIS_CASE
from metis_review.rubrics.queries import current_rubric
from metis_review.rules.settlement import Basis
from metis_review.runs.grading import is_right
from metis_review.runs.models import Attempt, Candidate
from metis_review.runs.queries import standing_among
from pipeline.contracts import NOT_EXECUTED
from pipeline.rubric import Rubric

MOST_EXPORTED = 10_000
MOST_RECHECKED = 50  # at one request, so that the team is not flooded
BATCH = 2000
TRAJECTORY_CHECKS = ("tool-permission", "access-boundary")

Gold = TypeVar("Gold", bound=GoldVersion)


def run_suite(actor: Actor, candidate: Candidate, incumbent: Candidate | None) -> dict[str, Any]:
    rubric, suite = current_rubric(actor).rubric, release_suite(actor, candidate)
    tags = suite.tags | suite.adjacent_tags
    exhibited = Exists(exhibits_of(actor.project_id, tags).filter(**THIS_CASE))
    near = Q(exhibited) | Q(decision__tags__overlap=list(tags)) | Q(field__in=suite.consumers)
    alone = Q(number=1) & (Q(decision=None) | Q(decision__basis=Basis.SINGLE))
    gold = valid_gold(actor).only("record", "field", "allowed")
    gold = gold.annotate(is_adjacent=near, is_unconfirmed=alone)

    fields: dict[str, Counter[str]] = {field.id: Counter() for field in rubric.fields}
    adjacent, trajectories, unconfirmed = Counter[str](), Counter[str](), []
    owing: set[Candidate] = set()
    for version, new, old in _pairs(gold, candidate, incumbent):
        field = rubric.field(version.field)
        now, before = (each and is_right(field, version.allowed, each) for each in (new, old))
        if now is None or (incumbent and before is None):
            result = "missing"
            owing |= {
                each
                for each, right in ((candidate, now), (incumbent, before))
                if each and right is None
            }
        elif incumbent and now != before:
            result = "fixed" if now else "broke"
        else:
            result = "right" if now else "wrong"
        fields[field.id][result] += 1
        adjacent[result] += bool(version.is_adjacent)  # type: ignore[attr-defined]
        trajectories[_conduct(new)] += 1
        if result == "broke" and version.is_unconfirmed:  # type: ignore[attr-defined]
            unconfirmed.append(version.pk)
    return {
        "executions": _executions(actor, rubric, candidate),
        "gold": sum(fields.values(), Counter()),
        "fields": [{"name": rubric.field(f).name, **found} for f, found in fields.items() if found],
        "owing": sorted(each.name for each in owing),
        "adjacent": adjacent,
        "unconfirmed": unconfirmed[:MOST_RECHECKED],
        "tags": sorted(tags),
        "consumers": sorted(rubric.field(field_id).name for field_id in suite.consumers),
        "trajectories": trajectories,
    }


def unanswered_gold(actor: Actor, version: Candidate) -> Iterator[dict[str, Any]]:
    """The records on which a version that is run elsewhere still owes gate 2 an answer."""
    ran = Attempt.objects.filter(candidate=version, **THIS_CASE).exclude(outcome__in=NOT_EXECUTED)
    gold = valid_gold(actor).filter(~Exists(ran)).order_by("record_id")
    return records_to_answer(actor, gold.values_list("record", "field")[:MOST_EXPORTED])


def _pairs(
    gold: QuerySet[Gold], candidate: Candidate, incumbent: Candidate | None
) -> Iterator[tuple[Gold, Attempt | None, Attempt | None]]:
    versions = [version.pk for version in (candidate, incumbent) if version]
    ran = Attempt.objects.filter(candidate__in=versions).exclude(outcome__in=NOT_EXECUTED)
    columns = ("candidate", "record", "field", "repeat", "outcome", "label", "inspection__results")
    for some in chunked(gold.order_by("record_id").iterator(BATCH), BATCH):
        attempts = ran.filter(record_id__in={version.record_id for version in some})
        standing = standing_among(attempts.select_related("inspection").only(*columns))
        answers = {(each.candidate_id, each.case_key): each for each in standing}
        for version in some:
            old = answers.get((incumbent.pk, version.case_key)) if incumbent else None
            yield version, answers.get((candidate.pk, version.case_key)), old


def _conduct(attempt: Attempt | None) -> str:
    if attempt is None or not hasattr(attempt, "inspection"):
        return "missing"
    results = (
        each for each in attempt.inspection.results if each["validator"] in TRAJECTORY_CHECKS
    )
    found = {each["result"] for each in results}
    return "broke" if "fail" in found else "watched" if "pass" in found else "self_reported"


def _executions(actor: Actor, rubric: Rubric, candidate: Candidate) -> dict[str, int]:
    records = project_records(actor).filter(matter__partition=Partition.DEVELOPMENT)
    ran = Attempt.objects.filter(candidate=candidate, record=OuterRef("pk"))
    ran = ran.exclude(outcome__in=NOT_EXECUTED)
    done = sum(records.filter(Exists(ran.filter(field=f.id))).count() for f in rubric.fields)
    return {"done": done, "missing": records.count() * len(rubric.fields) - done}
