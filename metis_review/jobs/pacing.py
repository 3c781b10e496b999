"""Passes that follow reviewers' work rest in between, so that they never crowd reviewers out."""

import time
from collections.abc import Callable
from typing import Any

REST = 40  # times as long as the pass took
LONGEST_REST_SECONDS = 30

_rested_at: dict[str, float] = {}


def timed(kind: str, handler: Callable[..., None]) -> Callable[..., None]:
    def handle(project_id: int, **ids: Any) -> None:
        began = time.monotonic()
        handler(project_id, **ids)
        ended = time.monotonic()
        _rested_at[kind] = ended + min(LONGEST_REST_SECONDS, REST * (ended - began))

    return handle


def when_rested(kind: str, chore: Callable[[], object]) -> None:
    if time.monotonic() >= _rested_at.get(kind, 0):
        chore()
