from collections.abc import Iterator
from contextlib import contextmanager

from django.db.models import QuerySet
from django.utils import timezone

from metis_review.accounts.actor import Actor
from metis_review.administration.walls import matters_kept_by
from metis_review.records.access import walled_matters
from metis_review.records.models import Matter
from metis_review.retention.models import Retention
from metis_review.rules.authority import Action


@contextmanager
def matters_retained_by(actor: Actor) -> Iterator[QuerySet[Matter]]:
    """An admin has the ordinary ones and a custodian the sealed. Read them inside the block."""
    with matters_kept_by(actor, Action.MANAGE_POLICY) as matters:
        yield matters.exclude(pk__in=walled_matters(actor))


def due(matters: QuerySet[Matter]) -> QuerySet[Matter]:
    return matters.filter(
        retention__state=Retention.State.KEPT, retention__keep_until__lt=timezone.localdate()
    )
