from typing import TypeVar

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from metis_review.accounts.actor import Actor
from metis_review.records.models import InMatter, Matter, Original, Record, Wall
from metis_review.rules.authority import Action

Row = TypeVar("Row", bound=InMatter)


def visible(actor: Actor, rows: QuerySet[Row]) -> QuerySet[Row]:
    """The rows in the actor's project and not behind their walls. PostgreSQL hides sealed ones."""
    rows = rows.filter(project_id=actor.project_id)
    if actor.member is None:
        return rows
    return rows.exclude(matter_id__in=Wall.objects.filter(member=actor.member).values("matter_id"))


def walled_matters(actor: Actor) -> list[int]:
    if actor.member is None:
        return []
    walls = Wall.objects.filter(member=actor.member)
    return actor.remember("walls", lambda: list(walls.values_list("matter_id", flat=True)))


def visible_matters(actor: Actor) -> QuerySet[Matter]:
    return Matter.objects.filter(project=actor.project).exclude(pk__in=walled_matters(actor))


def access_matter(actor: Actor, matter_id: int) -> Matter:
    actor.require(Action.READ_RECORDS)
    return get_object_or_404(visible_matters(actor), pk=matter_id)


def access_record(actor: Actor, record_id: int) -> Record:
    if not actor.judges:
        actor.require(Action.READ_RECORDS)
    return get_object_or_404(visible(actor, Record.objects.select_related("matter")), pk=record_id)


def access_original(actor: Actor, record_id: int) -> Original:
    record = access_record(actor, record_id)
    original = get_object_or_404(Original, record=record)
    original.record = record
    return original
