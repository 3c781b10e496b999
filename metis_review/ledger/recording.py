"""The one way to write: an action is a transaction that ends by appending to the ledger."""

from collections.abc import Callable, Iterable
from contextvars import ContextVar
from functools import wraps
from itertools import groupby
from typing import ParamSpec, Protocol, TypeVar

from django.db import models, transaction
from django.utils import timezone

from metis_review.database import locks
from metis_review.database.prepared import insert, prepared
from metis_review.ledger.coverage import Coverage
from metis_review.ledger.digests import digest
from metis_review.ledger.models import Attested, Entry

P = ParamSpec("P")
R = TypeVar("R")

# Never text: an entry can be neither erased nor hidden from a reviewer who is still blind.
Fact = int | bool | list[int] | None

_pending: ContextVar[list[Entry] | None] = ContextVar("pending_entries", default=None)


class Author(Protocol):
    @property
    def project_id(self) -> int: ...
    @property
    def kind(self) -> str: ...
    @property
    def user_id(self) -> int | None: ...
    @property
    def means(self) -> dict[str, Fact]: ...


def action(function: Callable[P, R]) -> Callable[P, R]:
    """Actions may call actions. They succeed or fail together, and the outermost one appends."""

    @wraps(function)
    def atomically(*args: P.args, **kwargs: P.kwargs) -> R:
        if in_action():
            with transaction.mark_for_rollback_on_error():
                return function(*args, **kwargs)
        entries: list[Entry] = []
        with transaction.atomic():
            token = _pending.set(entries)
            try:
                result = function(*args, **kwargs)
                _append(entries)
            finally:
                _pending.reset(token)
        return result

    return atomically


def in_action() -> bool:
    return _pending.get() is not None


def record(
    author: Author,
    what: str,
    subject: models.Model,
    covers: Coverage | Iterable[Attested] | None = None,
    **facts: Fact,
) -> None:
    """Note what the running action did. By default the entry vouches for its subject."""
    entries = _pending.get()
    if entries is None:
        raise RuntimeError("Only an action may write to the ledger.")
    if covers is None:
        covers = [subject] if isinstance(subject, Attested) else []
    entries.append(
        Entry(
            project_id=author.project_id,
            actor_kind=author.kind,
            actor_id=author.user_id,
            action=what,
            subject_type=subject._meta.label_lower,
            subject_id=subject.pk,
            facts=author.means | facts,
            covers=(covers if isinstance(covers, Coverage) else Coverage(covers)).as_json(),
        )
    )


def _append(entries: list[Entry]) -> None:
    # Last of all, so that the lock is held only from here to the commit.
    entries.sort(key=lambda entry: entry.project_id)
    for project_id, chain in groupby(entries, key=lambda entry: entry.project_id):
        locks.take(locks.Lock.LEDGER, project_id)
        sequence, previous = next(iter(_head(project_id=project_id)), (0, ""))
        for entry in chain:
            entry.sequence = sequence = sequence + 1
            entry.at = timezone.now()
            entry.previous = previous
            entry.hash = previous = digest(entry.content())
    insert(*entries)


@prepared
def _head(*, project_id: int) -> models.QuerySet[Entry, tuple[int, str]]:
    newest_first = Entry.objects.filter(project_id=project_id).order_by("-sequence")
    return newest_first.values_list("sequence", "hash")[:1]
