"""The worker's side of a purge. It erases twice, since a job may have had the text in hand."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from django.apps import apps
from django.db.models import F, Model, QuerySet

from metis_review.accounts.actor import Actor
from metis_review.accounts.models import Project
from metis_review.database import locks
from metis_review.database.custody import custody
from metis_review.ledger.recording import action
from metis_review.records.models import Matter, OnCase, Record
from metis_review.retention import columns, traces
from metis_review.retention.actions import note
from metis_review.retention.erasers import Cell, Eraser
from metis_review.retention.models import Retention, RetentionChange
from metis_review.retention.rewriting import remove, rewrite
from metis_review.retention.steps import Kind, State, obstacle_to_purge
from metis_review.reviews.actions.asking import withdraw
from metis_review.reviews.models import Question
from metis_review.rubrics.queries import rubric_versions
from metis_review.work import lanes
from metis_review.work.actions import owe
from metis_review.work.locks import locked_keys
from metis_review.work.queries import outstanding
from pipeline.rubric import Rubric


def purge(actor: Actor, matter_ids: list[int]) -> None:
    if not _purged(actor, matter_ids):
        owe(actor.project_id, "purge", matter_ids=matter_ids)


def unscrubbed() -> list[int]:
    """Purged matters of which PostgreSQL's own files may still hold old copies."""
    with custody():
        purged = Retention.objects.filter(state=State.PURGED, scrubbed=False)
        return list(purged.values_list("matter_id", flat=True))


@action
def note_scrubbed(matter_ids: list[int]) -> None:
    with custody():
        retentions = Retention.objects.filter(matter_id__in=matter_ids)
        retentions.update(scrubbed=True)
        for project in Project.objects.filter(pk__in=retentions.values("project")):
            note(Actor.operator(project), retentions.filter(project=project), Kind.SCRUBBED)


def _purged(actor: Actor, matter_ids: list[int]) -> bool:
    """False if the worker is asked to stop first."""
    begun = []
    for matter_id in matter_ids:
        if lanes.closing.is_set():
            return False
        if _begin(actor, matter_id):
            _erase(actor, matter_id)
            begun.append(matter_id)
    if begun and not _wait_for_jobs_in_hand(actor):
        return False
    for matter_id in begun:
        if lanes.closing.is_set():
            return False
        _erase(actor, matter_id)
        traces.forget_cached()
        _finish(actor, matter_id)
    return True


@action
def _begin(actor: Actor, matter_id: int) -> bool:
    """The point of no return. It is committed before any file goes."""
    with _locked(matter_id) as retention:
        if retention.state == State.ORDERED:
            why = obstacle_to_purge(actor, matter_id)
            retention.state = State.KEPT if why else State.ERASING
            retention.save()
            if why:
                note(actor, [retention], Kind.PURGE_CANCELLED, why)
        return retention.state == State.ERASING


@action
def _erase(actor: Actor, matter_id: int) -> None:
    locks.take(locks.Lock.ERASURE, 0)
    with custody():
        order = RetentionChange.objects.filter(matter_id=matter_id, kind=Kind.PURGE_ORDERED)
        matter, records = Matter.objects.get(pk=matter_id), _rows_of(Record, matter_id)
        locks.take(locks.Lock.SETTINGS, actor.project_id)
        locks.take(locks.Lock.IMPORT, actor.project_id)
        locks.take_records(actor.project_id, list(records.values_list("pk", flat=True)))
        traces.erase_uploads(actor, before=order.latest("id").created_at)
        traces.erase_originals(matter)
        traces.erase_search_entries(matter)
        traces.erase_examples(actor, matter)
        traces.erase_job_errors(actor)
        withdraw(actor, _rows_of(Question, matter_id).filter(state=Question.State.OPEN))
        _erase_rows(actor, matter_id)
        rewrite(actor, records.exclude(supersedes=F("pk")), lambda row: {"supersedes_id": row.pk})
        Matter.objects.filter(pk=matter_id).update(purged=True)


def _erase_rows(actor: Actor, matter_id: int) -> None:
    rubrics = [version.rubric for version in rubric_versions(actor)]
    for model in filter(columns.is_of_a_matter, apps.get_models()):
        if columns.declared_for(model).deleted:
            remove(actor, _rows_of(model, matter_id))
        elif erasers := columns.erasers_for(model):
            rewrite(actor, _rows_of(model, matter_id), partial(_erased, erasers, rubrics))


def _erased(erasers: dict[str, Eraser], rubrics: list[Rubric], row: Model) -> dict[str, Any]:
    return {column: erase(Cell(row, column, rubrics)) for column, erase in erasers.items()}


def _rows_of(model: type[Model], matter_id: int) -> QuerySet[Any]:
    rows: QuerySet[Any] = model._default_manager.all()
    if issubclass(model, OnCase):  # most have an index by record, and none by matter
        rows = rows.filter(record__matter_id=matter_id)
    return rows.filter(matter_id=matter_id)


def _wait_for_jobs_in_hand(actor: Actor) -> bool:
    """False if the worker is asked to stop first."""
    others = outstanding(actor.project_id).exclude(kind="purge").filter(pk__in=locked_keys())
    in_hand = set(others.values_list("pk", flat=True))
    while in_hand := in_hand.intersection(locked_keys()):
        if lanes.closing.is_set():
            return False
        time.sleep(0.2)
    return True


@action
def _finish(actor: Actor, matter_id: int) -> None:
    with _locked(matter_id) as retention:
        if retention.state == State.ERASING:
            retention.state = State.PURGED
            retention.save()
            note(actor, [retention], Kind.PURGED)


@contextmanager
def _locked(matter_id: int) -> Iterator[Retention]:
    with custody():
        yield Retention.objects.select_for_update().get(matter_id=matter_id)
