"""Owing work. Call these inside the transaction of the action that makes the work necessary."""

from collections.abc import Iterable, Mapping

from django.db.models.functions import Now

from metis_review.work.models import OwedWork
from metis_review.work.queries import failed

Id = int | list[int]
BULK = 500  # work on more records or cases than this goes to the background, so that none starves


def owe(project_id: int, kind: str, *, background: bool = False, **ids: Id) -> None:
    """Have the worker call the handler of this kind. Other work overtakes background work."""
    owe_many(project_id, kind, [ids], background=background)


def owe_many(
    project_id: int, kind: str, ids: Iterable[Mapping[str, Id]], background: bool = False
) -> None:
    # Loading RQ would slow every command that only reads.
    from metis_review.work.queues import enqueue_on_commit

    rows = OwedWork.objects.bulk_create(
        (
            OwedWork(project_id=project_id, kind=kind, ids=dict(each), background=background)
            for each in ids
        ),
        batch_size=2000,
    )
    enqueue_on_commit([row.pk for row in rows], background)


def cancel(project_id: int, kind: str, **ids: Id) -> None:
    """Drop the work whose ids include these. A handler that has begun runs to its end."""
    OwedWork.objects.filter(project_id=project_id, kind=kind, ids__contains=ids).delete()


def retry(project_id: int, kind: str = "") -> int:
    """Hand the failed work to the next sweep, and say how much there was."""
    jobs = failed(project_id).filter(kind=kind) if kind else failed(project_id)
    return jobs.update(failed=False, tries=0, error="", due_at=Now())
