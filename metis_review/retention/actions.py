"""What people decide about keeping matters. Nothing is ever purged unless one of them says so."""

from collections.abc import Collection, Iterable
from datetime import date

from django.http import Http404

from metis_review.accounts.actor import Actor
from metis_review.errors import BadInputError
from metis_review.ledger.recording import action, record
from metis_review.records.models import Matter
from metis_review.retention.access import matters_retained_by
from metis_review.retention.models import Retention, RetentionChange
from metis_review.retention.steps import STEPS, Kind, open_to, why_not
from metis_review.work.actions import owe

MOST_AT_ONCE = 1000


@action
def decide(
    actor: Actor,
    kind: Kind,
    matter_ids: Collection[int],
    reason: str,
    keep_until: date | None = None,
) -> None:
    """Takes one step for all of these matters, or for none."""
    ids = sorted(set(matter_ids))
    if not 0 < len(ids) <= MOST_AT_ONCE:
        raise BadInputError(f"Choose between 1 and {MOST_AT_ONCE:,} matters.")
    with matters_retained_by(actor) as matters:
        if matters.filter(pk__in=ids).count() < len(ids):
            raise Http404
        if not reason.strip():
            raise BadInputError("Give a reason.")
        new = (Retention(project=actor.project, matter_id=each) for each in ids)
        Retention.objects.bulk_create(new, ignore_conflicts=True)
        retentions = Retention.objects.filter(matter_id__in=ids).order_by("matter_id")
        list(retentions.select_for_update().values_list("pk"))
        _require_open(actor, kind, ids)
        if state := STEPS[kind].leads_to:
            retentions.update(state=state)
        else:
            retentions.update(keep_until=keep_until)
        if kind == Kind.PURGE_ORDERED:
            owe(actor.project_id, "purge", matter_ids=ids)
        note(actor, retentions, kind, reason)


def note(actor: Actor, retentions: Iterable[Retention], kind: Kind, reason: str = "") -> None:
    changes = RetentionChange.objects.bulk_create(
        RetentionChange(
            project_id=actor.project_id,
            matter_id=retention.matter_id,
            kind=kind.value,
            keep_until=retention.keep_until,
            reason=reason,
            author_id=actor.user_id,
        )
        for retention in retentions
    )
    matters = [change.matter_id for change in changes]
    record(actor, f"retention.{kind.value}", actor.project, changes, matters=matters)


def _require_open(actor: Actor, kind: Kind, ids: list[int]) -> None:
    chosen = Matter.objects.filter(pk__in=ids)
    if closed := set(ids).difference(open_to(actor, kind, chosen).values_list("pk", flat=True)):
        matter = chosen.get(pk=min(closed))
        why = why_not(actor, kind, matter)
        raise BadInputError(why if len(ids) == 1 else f"Nothing was changed. “{matter.key}”: {why}")
