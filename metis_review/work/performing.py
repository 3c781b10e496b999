"""Doing one row of owed work: alone, and a limited number of times."""

import logging
import traceback
from collections.abc import Callable, Mapping
from datetime import timedelta

from django.db.models.functions import Now

from metis_review.errors import BadInputError
from metis_review.work.locks import try_lock
from metis_review.work.models import OwedWork

logger = logging.getLogger(__name__)

MOST_TRIES = 5


def perform(row_id: int, handlers: Mapping[str, Callable[..., None]]) -> None:
    """Do nothing if the work is done, cancelled, not due, or in another worker's hands."""
    row = OwedWork.objects.filter(pk=row_id)
    with try_lock(row_id) as locked:
        work = row.filter(failed=False, due_at__lte=Now()).first() if locked else None
        if work is None:
            return
        if work.tries >= MOST_TRIES:
            row.update(failed=True, error="The worker stopped while doing this.")
            return
        # Counted beforehand, so that work which kills its worker is given up too.
        tries = work.tries + 1
        row.update(tries=tries)
        try:
            handlers[work.kind](work.project_id, **work.ids)
        except Exception as error:
            log_failure(f"{work.kind} {work.ids}", error)
            row.update(
                failed=tries == MOST_TRIES,
                error=_describe(error),
                due_at=Now() + timedelta(seconds=2 ** (tries - 1)),
            )
        else:
            row.delete()


def log_failure(what: str, error: Exception) -> None:
    frames = "".join(traceback.format_tb(error.__traceback__))
    logger.error("%s failed: %s\n%s", what, _describe(error), frames)


def _describe(error: Exception) -> str:
    """Only messages that were written for people are kept: any other may quote a record."""
    name = type(error).__name__
    return f"{name}: {error}" if isinstance(error, BadInputError) else name
