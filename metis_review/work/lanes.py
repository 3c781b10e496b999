"""Threads for lengthy work, beside the one in which a worker does its short jobs."""

import threading
from collections.abc import Callable

from django.db import connections

LANES = 4

# Set when the worker is asked to stop. Lengthy work then hands on what is left of it.
closing = threading.Event()
_free = threading.BoundedSemaphore(LANES)


def enter(work: Callable[[], None]) -> None:
    """If every lane is taken the work stays owed, and the sweep offers it again."""
    if _free.acquire(blocking=False):
        threading.Thread(target=_drive, args=[work], daemon=True).start()


def close() -> None:
    closing.set()
    for _ in range(LANES):
        _free.acquire()


def _drive(work: Callable[[], None]) -> None:
    try:
        work()
    finally:
        _free.release()
        connections.close_all()
