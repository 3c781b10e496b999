"""How far an import is. Its one transaction shows nothing until the end, so Redis is told."""

import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TypeVar

from metis_review import caching
from metis_review.intake.models import Upload

T = TypeVar("T")

SECONDS_BETWEEN = 0.3


class CancelledError(Exception):
    """Raised inside the import, which rolls it back."""


@dataclass
class Progress:
    lines: int = 0
    scan: tuple[int, int] | None = None  # the page that OCR is reading, and that file's last


def progress_of(upload: Upload) -> Progress:
    return caching.recall(_key(upload), Progress())


class Tracker:
    def __init__(self, upload: Upload) -> None:
        self._upload, self._lines = upload, 0
        self._importing = Upload.objects.filter(pk=upload.pk, state=Upload.State.IMPORTING)
        self._tell()

    def follow(self, lines: Iterable[T]) -> Iterator[T]:
        yield from self.count(lines)
        self.finish()

    def count(self, lines: Iterable[T]) -> Iterator[T]:
        for line in lines:
            yield line
            self._lines += 1
            if time.monotonic() > self._due:
                self._tell()

    def finish(self) -> None:
        self._tell()
        # From here it is too late to cancel: whoever tries waits, and is told that it has ended.
        if not self._importing.select_for_update().only("pk"):
            raise CancelledError

    def scanning(self, page: int, pages: int) -> None:
        self._tell((page, pages))

    def _tell(self, scan: tuple[int, int] | None = None) -> None:
        if not self._importing.exists():
            raise CancelledError
        caching.note(_key(self._upload), Progress(self._lines, scan))
        self._due = time.monotonic() + SECONDS_BETWEEN


def _key(upload: Upload) -> str:
    return f"upload-progress-{upload.pk}"
