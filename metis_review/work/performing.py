"""Doing one row of owed work: alone, and a limited number of times."""

import logging
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import timedelta

from django.db.models import DateTimeField, Func, QuerySet
from django.db.models.functions import Now

from metis_review.errors import BadInputError
from metis_review.work.locks import in_this_session, try_lock
from metis_review.work.models import OwedWork
from metis_review.work.queries import outstanding

logger = logging.getLogger(__name__)

MOST_TRIES = 5
MOST_TAKEN_ALONG = 200

_in_hand: ContextVar[int | None] = ContextVar("work_in_hand", default=None)
QUOTED = re.compile("“.*”", re.DOTALL)


def perform(row_id: int, handlers: Mapping[str, Callable[..., None]]) -> None:
    """Do nothing if the work is done, cancelled, not due, or in another worker's hands."""
    row = OwedWork.objects.filter(pk=row_id)
    with try_lock(row_id) as locked:
        work = row.filter(failed=False, due_at__lte=Now()).first() if locked else None
        if work is None:
            return
        if work.tries and _database_restarted_since_last_try(row):
            work.tries = 0
        if work.tries >= MOST_TRIES:
            row.update(failed=True, error="The worker stopped while doing this.")
            return
        # Counted beforehand, so that work which kills its worker is given up too.
        row.update(tries=work.tries + 1, tried_at=Now())
        in_hand = _in_hand.set(row_id)
        try:
            with in_this_session():
                handlers[work.kind](work.project_id, **work.ids)
        except Exception as error:
            log_failure(f"{work.kind} {work.ids}", error)
            tries = row.values_list("tries", flat=True).first() or 1
            row.update(
                failed=tries == MOST_TRIES,
                error=_describe(error),
                due_at=Now() + timedelta(seconds=2 ** (tries - 1)),
            )
        else:
            row.delete()
        finally:
            _in_hand.reset(in_hand)


def made_progress() -> None:
    """Long work has stored a part for good, so the tries before this one no longer count."""
    if row_id := _in_hand.get():
        OwedWork.objects.filter(pk=row_id, tries__gt=1).update(tries=1)
        _in_hand.set(None)


@contextmanager
def taking_along(name: str, own: Collection[int], most: int) -> Iterator[set[int]]:
    """Adds the ids of like work that waits behind the work in hand, which is then done too.

    Bulk work is large enough already. What has failed is tried alone, so as to spoil no other.
    """
    ids, taken = set(own), []
    if work := OwedWork.objects.filter(pk=_in_hand.get() or 0, background=False, tries=1).first():
        alike = outstanding(work.project_id).filter(kind=work.kind, background=False, tries=0)
        for pk, given in alike.order_by("pk").values_list("pk", "ids")[:MOST_TAKEN_ALONG]:
            if len(more := ids.union(given[name])) <= most:
                ids = more
                taken.append(pk)
    yield ids
    OwedWork.objects.filter(pk__in=taken).delete()


def _database_restarted_since_last_try(row: QuerySet[OwedWork]) -> bool:
    """Then that try may have failed through no fault of the work."""
    started = Func(function="pg_postmaster_start_time", output_field=DateTimeField())
    return row.filter(tried_at__lt=started).exists()


def log_failure(what: str, error: Exception) -> None:
    logger.error("%s failed", what, exc_info=error)


def _describe(error: Exception) -> str:
    """Keeps only a message that was written for people, and not the words that it quotes."""
    name = type(error).__name__
    return f"{name}: {QUOTED.sub('“…”', str(error))}" if isinstance(error, BadInputError) else name
