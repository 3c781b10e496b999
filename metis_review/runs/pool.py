"""Calls run on many threads. The database is left to the one thread that owns the pool."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from itertools import islice
from queue import Empty, SimpleQueue
from typing import Any, Generic, TypeVar

T = TypeVar("T")
R = TypeVar("R")

POLL_SECONDS = 0.5


class Pool(Generic[T]):
    def __init__(self, concurrency: int) -> None:
        self._concurrency = concurrency
        self._pending: set[Future[T]] = set()
        # Errands for the owner, or None to say only that a call has ended.
        self._inbox: SimpleQueue[tuple[Callable[[], Any], Future[Any]] | None] = SimpleQueue()
        self._stopped = False

    def ask_owner(self, errand: Callable[[], R]) -> R:
        """From inside a call: have the owning thread do this, and wait for its result."""
        reply: Future[R] = Future()
        self._inbox.put((errand, reply))
        return reply.result()

    def work_through(
        self,
        calls: Iterator[Callable[[], T]],
        store: Callable[[list[T]], None],
        go_on: Callable[[], bool],
    ) -> None:
        """Whatever ends it, each call that has begun is finished and stored first."""
        errors: list[BaseException] = []
        with ThreadPoolExecutor(self._concurrency) as threads:
            while self._pending or not self._stopped:
                try:
                    if not self._stopped and not errors and go_on():
                        self._top_up(threads, calls)
                    else:
                        self._stop()
                except Exception as error:
                    errors.append(error)
                    self._stop()
                try:
                    if results := self._collect(errors):
                        store(results)
                except Exception as error:
                    errors.append(error)
        if errors:
            raise errors[0]

    def _top_up(self, threads: ThreadPoolExecutor, calls: Iterator[Callable[[], T]]) -> None:
        # As many again wait their turn, so that no thread is idle while the owner stores.
        for call in islice(calls, 2 * self._concurrency - len(self._pending)):
            future = threads.submit(call)
            self._pending.add(future)
            future.add_done_callback(self._ended)
        self._stopped = not self._pending

    def _ended(self, future: Future[T]) -> None:
        self._inbox.put(None)

    def _stop(self) -> None:
        self._stopped = True
        self._pending = {future for future in self._pending if not future.cancel()}

    def _collect(self, errors: list[BaseException]) -> list[T]:
        with suppress(Empty):
            message = self._inbox.get(timeout=POLL_SECONDS if self._pending else 0)
            while True:
                if message:
                    _run_errand(*message)
                message = self._inbox.get_nowait()
        ended = {future for future in self._pending if future.done()}
        self._pending -= ended
        errors.extend(error for future in ended if (error := future.exception()))
        return [future.result() for future in ended if not future.exception()]


def _run_errand(errand: Callable[[], R], reply: Future[R]) -> None:
    try:
        reply.set_result(errand())
    except Exception as error:
        reply.set_exception(error)
