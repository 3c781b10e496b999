"""An RQ worker that does not fork, so models stay loaded, with the sweep running beside it."""

import logging
import threading
import time
from collections import ChainMap
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from django.db import close_old_connections
from redis import RedisError
from rq import SimpleWorker
from rq.exceptions import StopRequested
from rq.serializers import JSONSerializer

from metis_review.escalations.actions.waking import wake
from metis_review.jobs import pacing
from metis_review.jobs.handlers import HANDLERS, LENGTHY, PERIODIC
from metis_review.priorities.actions import owe_reorderings
from metis_review.trials.actions import owe_trial_passes
from metis_review.work import heartbeats, lanes, locks
from metis_review.work.models import OwedWork
from metis_review.work.performing import log_failure, perform
from metis_review.work.queues import OwedJob, queue_for, sweep

logger = logging.getLogger(__name__)

SWEEP_SECONDS = 2
PASS_SECONDS = 1
PERIODIC_SECONDS = 60
# Work that follows whatever reviewers do, with the chore that finds where it is owed.
PASSES: dict[str, Callable[[], object]] = {
    "escalate": wake,
    "reorder": owe_reorderings,
    "conduct_trial": owe_trial_passes,
}

_handlers = ChainMap({kind: pacing.timed(kind, HANDLERS[kind]) for kind in PASSES}, HANDLERS)


class Worker(SimpleWorker):
    job_class = OwedJob
    max_connection_wait_time = 2.0
    asked_to_stop = False

    def handle_warm_shutdown_request(self) -> None:
        self.asked_to_stop = True


def work() -> None:
    """Return after SIGINT or SIGTERM, once the jobs in hand are done or handed on."""
    chores: list[tuple[str, Callable[[], object], float]] = [
        ("The sweep", sweep, SWEEP_SECONDS),
        ("The heartbeat", heartbeats.beat, heartbeats.BEAT_SECONDS),
        ("Periodic work", _run_periodic, PERIODIC_SECONDS),
    ]
    for kind, owe in PASSES.items():
        chores.append((f"Owing {kind}", partial(pacing.when_rested, kind, owe), PASS_SECONDS))
    for chore in chores:
        threading.Thread(target=_repeat, args=chore, daemon=True).start()
    queues = [queue_for(background=False), queue_for(background=True)]
    # RQ's worker quits if Redis goes away during a job. Another takes its place.
    with suppress(StopRequested):
        while True:
            worker = None
            try:
                worker = Worker(queues, connection=queues[0].connection, serializer=JSONSerializer)
                worker.work(logging_level="WARNING")
            except RedisError as error:
                logger.warning("Waiting for Redis: %s", error)
            if worker and worker.asked_to_stop:
                break
            time.sleep(1)
    lanes.close()
    _guarded("Signing off", heartbeats.sign_off)


def perform_job(row_id: int) -> None:
    what, do = f"Owed work {row_id}", partial(perform, row_id, _handlers)

    def here_or_in_a_lane() -> None:
        owed = OwedWork.objects.filter(pk=row_id).only("kind", "background").first()
        if owed and owed.kind in LENGTHY:
            lanes.enter(partial(_guarded, what, do), urgent=owed.kind in PASSES)
        elif owed:
            if owed.background:
                lanes.give_way(until=lambda: queue_for(background=False).count)
            do()

    _guarded(what, here_or_in_a_lane)


def _run_periodic() -> None:
    with locks.try_lock(locks.PERIODIC) as locked:
        for task in PERIODIC if locked else []:
            try:
                task()
            except Exception as error:
                log_failure(task.__name__, error)


def _repeat(what: str, task: Callable[[], object], seconds: float) -> None:
    while True:
        _guarded(what, task)
        time.sleep(seconds)


def _guarded(what: str, task: Callable[[], object]) -> None:
    """Outlive a database that restarts. RQ must not see the error: it would log the message."""
    try:
        close_old_connections()
        task()
    except Exception as error:
        log_failure(what, error)
