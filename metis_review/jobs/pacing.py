"""Passes follow reviewers' work. They come before bulk work, and after busy reviewers."""

import time
from collections.abc import Callable
from datetime import timedelta
from typing import Any, NamedTuple

from django.utils import timezone

from metis_review.ledger.models import ActorKind, Entry


class Rest(NamedTuple):
    times_the_pass: int
    longest_seconds: int

    def is_over(self, began: float, ended: float) -> bool:
        seconds = min(self.longest_seconds, self.times_the_pass * (ended - began))
        return time.monotonic() >= ended + seconds


USUAL_REST = Rest(4, 3)
REST_WHILE_BUSY = Rest(40, 30)
# An answer makes four entries, so this is two answers a second.
BUSY_ENTRIES, BUSY_WITHIN = 24, timedelta(seconds=3)
ENTRIES_LOOKED_AT = 100

_last_pass: dict[str, tuple[float, float]] = {}


def timed(kind: str, handler: Callable[..., None]) -> Callable[..., None]:
    def handle(project_id: int, **ids: Any) -> None:
        began = time.monotonic()
        handler(project_id, **ids)
        _last_pass[kind] = began, time.monotonic()

    return handle


def when_rested(kind: str, chore: Callable[[], object]) -> None:
    last = _last_pass.get(kind)
    if (
        last is None
        or REST_WHILE_BUSY.is_over(*last)
        or (USUAL_REST.is_over(*last) and not people_are_busy())
    ):
        chore()


def people_are_busy() -> bool:
    newest = Entry.objects.order_by("-id").values("pk")[:ENTRIES_LOOKED_AT]
    recent = Entry.objects.filter(pk__in=newest, at__gt=timezone.now() - BUSY_WITHIN)
    return recent.filter(actor_kind=ActorKind.PERSON).count() >= BUSY_ENTRIES
