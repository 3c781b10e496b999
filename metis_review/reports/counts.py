"""What a project holds, exactly, leaving out what is sealed or behind the reader's walls."""

from contextlib import suppress
from typing import Any

from django.core.cache import cache
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from redis import RedisError

from metis_review.accounts.actor import Actor
from metis_review.admission.models import Retirement
from metis_review.database import locks
from metis_review.decisions.models import Decision
from metis_review.gold.queries import valid_gold
from metis_review.ledger.digests import digest
from metis_review.records.access import visible, visible_matters, walled_matters
from metis_review.records.models import Record
from metis_review.records.queries import project_records
from metis_review.reviews.queries import open_questions
from metis_review.rubrics.queries import current_rubric
from metis_review.runs.models import Signal

MOST_COUNTED_AGAIN = 1000
KEPT_SECONDS = 30 * 24 * 3600


def counts(actor: Actor, *, variants: bool = False) -> dict[str, int]:
    records = project_records(actor, variants=variants).count()
    synthetic = Record.objects.filter(project=actor.project, synthetic=True, pk=OuterRef("record"))
    wanted = Q() if variants else ~Q(Exists(synthetic))
    # Besides new rows, only a wall or a batch that leaves the sealed pool changes what is in sight.
    retired = Retirement.objects.filter(project=actor.project).count()
    sight = digest([actor.project.slug, variants, sorted(walled_matters(actor)), retired])
    return {
        "records": records,
        "matters": visible_matters(actor).count(),
        "cases": records * len(current_rubric(actor).rubric.fields),
        "signals": _running_count(actor, Signal.objects.filter(wanted), sight),
        "open_questions": open_questions(actor).filter(wanted).count(),
        "decisions": _running_count(actor, Decision.objects.filter(wanted), sight),
        "gold": valid_gold(actor).filter(wanted).count(),
    }


def _running_count(actor: Actor, rows: QuerySet[Any], sight: str) -> int:
    """These rows are only ever added, so those up to some id need be counted only once."""
    key, rows = f"count:{rows.model._meta.label}:{sight}", visible(actor, rows)
    try:
        up_to, counted = cache.get(key, (0, 0))
    except RedisError:
        return rows.count()
    later = rows.model.objects.filter(project=actor.project, pk__gt=up_to).order_by("-id")
    if later[MOST_COUNTED_AGAIN:].exists() and (last := _last_without_gaps(actor, later)):
        up_to, counted = last, counted + rows.filter(pk__gt=up_to, pk__lte=last).count()
        with suppress(RedisError):
            cache.set(key, (up_to, counted), KEPT_SECONDS)
    return int(counted + rows.filter(pk__gt=up_to).count())


@transaction.atomic
def _last_without_gaps(actor: Actor, newest_first: QuerySet[Any]) -> int | None:
    """None while anyone is writing, as a row with a lower id may be still to commit."""
    if not locks.take_if_free(locks.Lock.CASES, actor.project_id):
        return None
    return newest_first.values_list("pk", flat=True).first()
