"""How gold changed from one snapshot to a later one."""

from collections.abc import Collection

from django.db.models import Exists, QuerySet
from django.utils import timezone

from metis_review.accounts.actor import Actor
from metis_review.gold.models import GoldVersion, Snapshot
from metis_review.gold.queries import last_version_id, newest_at
from metis_review.reviews.access import THIS_CASE


def as_of_now(actor: Actor) -> Snapshot:
    """The snapshot that would be taken now. It is not saved."""
    last = last_version_id(actor)
    return Snapshot(project=actor.project, last_version_id=last, day=timezone.localdate())


def differences(actor: Actor, old: Snapshot, new: Snapshot) -> dict[str, QuerySet[GoldVersion]]:
    """The later snapshot's versions, by kind of difference. No case is of two kinds."""
    newest = newest_at(actor, new)
    since = newest.filter(pk__gt=old.last_version_id)
    had_one = Exists(GoldVersion.objects.filter(pk__lte=old.last_version_id, **THIS_CASE))
    return {
        "revised": since.filter(had_one, number__gt=1),
        "added": since.exclude(had_one).exclude(expires_on__lte=new.day),
        "expired": newest.filter(
            pk__lte=old.last_version_id, expires_on__gt=old.day, expires_on__lte=new.day
        ),
    }


def with_earlier(
    actor: Actor, old: Snapshot, versions: Collection[GoldVersion]
) -> list[tuple[GoldVersion | None, GoldVersion]]:
    """Each beside the version that its case had in the old snapshot."""
    then = newest_at(actor, old).filter(
        record_id__in={each.record_id for each in versions},
        field__in={each.field for each in versions},
    )
    earlier = {each.case_key: each for each in then}
    return [(earlier.get(each.case_key), each) for each in versions]
