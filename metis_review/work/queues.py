"""Getting owed work onto RQ's queues."""

import logging
from collections.abc import Sequence
from functools import partial
from typing import Any

import django_rq
from django.db import transaction
from django.db.models.functions import Now
from django.utils.module_loading import import_string
from redis import RedisError
from rq import Queue
from rq.job import Job

from metis_review.work import locks
from metis_review.work.models import OwedWork

logger = logging.getLogger(__name__)

JOB = "metis_review.jobs.worker.perform_job"
JOB_SECONDS = 6 * 60 * 60
# A queue holds only this many jobs and the sweep tops it up, so that neither owing nor sweeping
# slows down with the backlog.
WINDOW = 500


class OwedJob(Job):
    """RQ would call any function, callback or webhook that a job in Redis named."""

    TRUSTED = (
        *(b"data", b"origin", b"status", b"worker_name", b"timeout", b"result_ttl", b"failure_ttl"),
        *(b"created_at", b"enqueued_at", b"started_at", b"ended_at", b"last_heartbeat"),
    )

    @property
    def func(self) -> Any:
        return import_string(JOB)

    def restore(self, raw_data: dict[bytes, bytes]) -> None:
        super().restore({name: value for name, value in raw_data.items() if name in self.TRUSTED})


def queue_for(background: bool) -> Queue:
    return django_rq.get_queue("background" if background else "default", job_class=OwedJob)


def enqueue_on_commit(row_ids: Sequence[int], background: bool) -> None:
    transaction.on_commit(partial(_enqueue_or_leave, row_ids, background))


def sweep() -> None:
    """Enqueue the oldest work that is due and neither waiting in Redis nor running."""
    with locks.try_lock(locks.SWEEP) as locked:
        if not locked:
            return
        for background in (False, True):
            queue = queue_for(background)
            # Read in the order that work moves, so that a row is seen in one place or the next.
            waiting = set(queue.get_job_ids())
            due = (
                OwedWork.objects.filter(background=background, failed=False, due_at__lte=Now())
                .exclude(pk__in=locks.locked_keys())
                .order_by("pk")
                .values_list("pk", flat=True)[:WINDOW]
            )
            _enqueue(queue, [row_id for row_id in due if _job_id(row_id) not in waiting])


def _enqueue_or_leave(row_ids: Sequence[int], background: bool) -> None:
    try:
        _enqueue(queue_for(background), row_ids)
    except RedisError as error:
        logger.warning("Redis did not take the work, so the sweep will: %s", error)


def _enqueue(queue: Queue, row_ids: Sequence[int]) -> None:
    if row_ids and (room := WINDOW - queue.count) > 0:
        queue.enqueue_many(
            Queue.prepare_data(
                JOB,
                args=[row_id],
                job_id=_job_id(row_id),
                timeout=JOB_SECONDS,
                result_ttl=0,
                failure_ttl=60,
            )
            for row_id in row_ids[:room]
        )


def _job_id(row_id: int) -> str:
    return f"owed-{row_id}"
