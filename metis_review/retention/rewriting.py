"""Changing rows that may be insert-only. Nothing else in the product does."""

import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

import pgtrigger
from django.db.models import Model, QuerySet
from more_itertools import chunked

from metis_review.accounts.actor import Actor
from metis_review.ledger import erasures
from metis_review.ledger.erasures import Change
from metis_review.ledger.models import Attested, InsertOnly
from metis_review.ledger.recording import record

BATCH = 100  # a record may have millions of characters


def rewrite(actor: Actor, rows: QuerySet[Any], wanted: Callable[[Any], dict[str, Any]]) -> None:
    """Gives each row the values that are wanted for it, unless it has them already."""
    table = rows.model._default_manager
    for ids in chunked(list(rows.values_list("pk", flat=True)), BATCH):
        changes = []
        for row in table.filter(pk__in=ids):
            values = {name: new for name, new in wanted(row).items() if new != getattr(row, name)}
            if values and isinstance(row, Attested):
                # With the old salt, the old digest would confirm a guess at the erased words.
                # A new one also tells each process that the version which it has cached is stale.
                values["salt"] = uuid.uuid4()
                before = row.digest()
                vars(row).update(values)
                changes.append(Change(row.pk, before, row.digest()))
            if values:
                with _unprotected(rows.model):
                    table.filter(pk=row.pk).update(**values)
        _attest(actor, rows.model, changes)


def remove(actor: Actor, rows: QuerySet[Any]) -> None:
    if issubclass(rows.model, Attested):
        for some in chunked(rows.iterator(BATCH), BATCH):
            gone = [Change(row.pk, row.digest(), erasures.MISSING) for row in some]
            _attest(actor, rows.model, gone)
    with _unprotected(rows.model):
        rows.delete()


@contextmanager
def _unprotected(model: type[Model]) -> Iterator[None]:
    is_protected = issubclass(model, InsertOnly)
    with pgtrigger.ignore(f"{model._meta.label}:insert_only") if is_protected else nullcontext():
        yield


def _attest(actor: Actor, model: type[Model], changes: list[Change]) -> None:
    if changes:
        erasure = erasures.attest(actor.project_id, model._meta.label_lower, changes)
        record(actor, "rows.erased", erasure, rows=len(changes))
