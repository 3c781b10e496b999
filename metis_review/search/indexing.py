"""The worker fills the index, so that no import and no reviewer waits for it."""

from collections.abc import Callable, Collection, Iterable
from typing import TypeVar

from django.db import connection, transaction
from django.db.models import QuerySet
from more_itertools import chunked

from metis_review.accounts.actor import Actor
from metis_review.accounts.models import Project
from metis_review.database import locks
from metis_review.decisions.models import Decision
from metis_review.records.models import InMatter, Record
from metis_review.search.keys import SHELF_SIZE, decision_keys, record_keys, shelf_key
from metis_review.search.models import DecisionEntry, Entry, Progress, RecordEntry
from metis_review.work.actions import owe, owe_many
from metis_review.work.queries import outstanding

Subject = TypeVar("Subject", bound=InMatter)

PER_JOB = 1000
PER_FETCH = 50  # a record may have millions of characters


def index_released(actor: Actor, matter_ids: Collection[int]) -> None:
    """Call this in the action that takes matters out of the sealed pool."""
    jobs = ({"matter_ids": some} for some in chunked(matter_ids, PER_FETCH))
    owe_many(actor.project_id, "index_matters", jobs, background=True)


def index_matters(actor: Actor, matter_ids: list[int]) -> None:
    records = _records(actor).filter(matter_id__in=matter_ids)
    _store(RecordEntry, records.iterator(PER_FETCH), record_keys)
    _store(
        DecisionEntry, indexable_decisions(actor).filter(matter_id__in=matter_ids), decision_keys
    )


def index_new(actor: Actor) -> None:
    """One job's worth, and the rest is owed. Imports take turns, so their ids arrive in order."""
    done, _ = Progress.objects.get_or_create(project_id=actor.project_id)
    progress = Progress.objects.filter(pk=done.pk)
    records = _records(actor).filter(pk__gt=done.record_id)
    if record_ids := list(records.values_list("pk", flat=True)[:PER_JOB]):
        _store(RecordEntry, records.filter(pk__lte=record_ids[-1]).iterator(PER_FETCH), record_keys)
        progress.update(record_id=record_ids[-1])
    if decisions := _without_gaps(
        actor, indexable_decisions(actor).filter(pk__gt=done.decision_id)
    ):
        _store(DecisionEntry, decisions, decision_keys)
        progress.update(decision_id=decisions[-1].pk)
    if PER_JOB in (len(record_ids), len(decisions)):
        owe(actor.project_id, "index", background=True)


def index_new_decisions() -> None:
    """Until this has run, a search reads the newest decisions one by one."""
    for project in Project.objects.all():
        actor = Actor.system(project)
        if unindexed_decisions(actor).exists() and not is_indexing(actor):
            owe(project.pk, "index", background=True)


def is_indexing(actor: Actor) -> bool:
    return outstanding(actor.project_id).filter(kind__in=["index", "index_matters"]).exists()


def indexable_decisions(actor: Actor) -> QuerySet[Decision]:
    decisions = Decision.objects.filter(project=actor.project).order_by("id")
    return decisions.select_related("record").defer("record__text").prefetch_related("rubric")


def unindexed_decisions(actor: Actor) -> QuerySet[Decision]:
    done = Progress.objects.filter(pk=actor.project_id).first() or Progress()
    return indexable_decisions(actor).filter(pk__gt=done.decision_id)


def _records(actor: Actor) -> QuerySet[Record]:
    real = Record.objects.filter(project=actor.project, synthetic=False)
    return real.select_related("matter").defer("metadata").order_by("id")


def _without_gaps(actor: Actor, decisions: QuerySet[Decision]) -> list[Decision]:
    if not decisions.exists():
        return []
    with transaction.atomic():  # waits for a decision that has a lower id and commits later
        locks.take(locks.Lock.CASES, actor.project_id)
        last = decisions.values_list("pk", flat=True).last()
    return list(decisions.filter(pk__lte=last)[:PER_JOB])


def _store(
    kind: type[Entry], subjects: Iterable[Subject], keys_of: Callable[[Subject], set[int]]
) -> None:
    insert = (
        f"INSERT INTO {kind._meta.db_table} (id, project_id, keys) "
        "VALUES (%s, %s, %s::bigint[]) ON CONFLICT DO NOTHING"
    )
    for some in chunked(subjects, PER_JOB):
        rows = []
        for each in some:
            keys = [*keys_of(each), shelf_key(each.project_id, each.pk // SHELF_SIZE)]
            rows.append((each.pk, each.project_id, f"{{{','.join(map(str, keys))}}}"))
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.executemany(insert, rows[:-1])
            # Every search reads all of GIN's pending list. This makes the last row empty it.
            cursor.execute("SET LOCAL gin_pending_list_limit = '64kB'")
            cursor.execute(insert, rows[-1])
