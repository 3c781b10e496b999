"""Escalations for programs: the command line and the API."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from django.db.models import QuerySet
from pydantic import BaseModel, Field

from metis_review.accounts.actor import Actor
from metis_review.escalations.access import signals_in_sight
from metis_review.escalations.dossier import Dossier
from metis_review.escalations.models import Inquiry
from metis_review.escalations.queries import UNDER_WAY, inquiries_of
from metis_review.formats.writing import write
from metis_review.records.access import visible
from metis_review.records.models import Record
from metis_review.rules.authority import Action
from metis_review.runs.models import Candidate

RECORD_KEYS = ("text", "title", "doc_type", "jurisdiction", "date")


class Summary(BaseModel):
    id: int = Field(description="The same for every candidate.")
    field: str
    tag: str
    scope: str = Field(description="E0 to E3.")
    state: str
    hold: str | None
    candidate: str
    severity: str
    signals: int


def summary(actor: Actor, inquiry: Inquiry) -> Summary:
    return Summary(
        id=inquiry.escalation_id,
        field=inquiry.escalation.field,
        tag=inquiry.escalation.tag,
        scope=inquiry.state.scope.name,
        state=inquiry.stage,
        hold=inquiry.hold or None,
        candidate=inquiry.candidate.name,
        severity=inquiry.severity,
        signals=signals_in_sight(actor, inquiry),
    )


def needed_file(actor: Actor, candidate: Candidate) -> Iterator[bytes]:
    return write(needed_records(actor, candidate), (), "jsonl")


def needed_records(actor: Actor, candidate: Candidate) -> Iterator[dict[str, Any]]:
    under_way = inquiries_of(candidate).filter(UNDER_WAY)
    cases = (
        (record_id, inquiry.escalation.field)
        for inquiry in under_way
        for record_id in Dossier(actor, inquiry).missing()
    )
    return records_to_answer(actor, cases)


def records_to_answer(actor: Actor, cases: Iterable[tuple[int, str]]) -> Iterator[dict[str, Any]]:
    """Lines of a records file, each with the `fields` that are to be answered."""
    actor.require(Action.RUN)
    fields = defaultdict(set)
    for record_id, field in cases:
        fields[record_id].add(field)
    records: QuerySet[Record] = visible(actor, Record.objects.filter(pk__in=fields))
    return (
        {"id": each.key, "matter": each.matter.key, "fields": sorted(fields[each.pk])}
        | {key: getattr(each, key) for key in RECORD_KEYS}
        for each in records.select_related("matter").order_by("id").iterator(100)
    )
