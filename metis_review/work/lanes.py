"""Threads for lengthy work, beside the one in which a worker does its short jobs."""

import threading
from collections.abc import Callable

from django.db import connections

LANES = 4
WAITS, WAIT_SECONDS = 40, 0.05

# Set when the worker is asked to stop. Lengthy work then hands on what is left of it.
closing = threading.Event()
_free = threading.BoundedSemaphore(LANES)
_express = threading.BoundedSemaphore()


def enter(work: Callable[[], None], *, urgent: bool = False) -> None:
    """If every lane is taken the work stays owed, and the sweep offers it again."""
    for lane in (_express, _free) if urgent else (_free,):
        if lane.acquire(blocking=False):
            threading.Thread(target=_drive, args=[work, lane], daemon=True).start()
            return


def give_way(until: Callable[[], object] = closing.is_set) -> None:
    """For bulk work. Threads share one interpreter, so urgent work would wait after each query."""
    for _ in range(WAITS):
        if _express.acquire(timeout=WAIT_SECONDS):
            _express.release()
            return
        if until():
            return


def close() -> None:
    closing.set()
    for lane in (_express, *[_free] * LANES):
        lane.acquire()


def _drive(work: Callable[[], None], lane: threading.Semaphore) -> None:
    try:
        work()
    finally:
        lane.release()
        connections.close_all()
