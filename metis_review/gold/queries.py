from collections.abc import Iterable

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from metis_review.accounts.actor import Actor
from metis_review.decisions.models import Standing
from metis_review.gold.models import GoldVersion, Snapshot
from metis_review.records.access import visible
from metis_review.records.models import OnCase
from metis_review.records.queries import superseded

SEARCH_EXAMPLES = 20


def current_gold(actor: Actor) -> QuerySet[GoldVersion]:
    """Each case's newest version, even if it is unresolved, quarantined or expired."""
    later = GoldVersion.objects.filter(supersedes__isnull=False)  # tells the planner that few are
    successors = later.filter(supersedes=OuterRef("pk"))
    return visible(actor, GoldVersion.objects.exclude(Exists(successors)))


def valid_gold(actor: Actor) -> QuerySet[GoldVersion]:
    """The versions that answers are scored against today."""
    return answered_and_unexpired(current_gold(actor))


def answered_and_unexpired(versions: QuerySet[GoldVersion]) -> QuerySet[GoldVersion]:
    """And on a record's current version."""
    answered = versions.filter(~superseded(), standing=Standing.ANSWERED)
    return answered.exclude(expires_on__lte=timezone.localdate())


def snapshot_gold(actor: Actor, snapshot: Snapshot) -> QuerySet[GoldVersion]:
    """Each case's version in the snapshot. Unresolved and quarantined ones stay in it."""
    return newest_at(actor, snapshot).exclude(expires_on__lte=snapshot.day)


def newest_at(actor: Actor, snapshot: Snapshot) -> QuerySet[GoldVersion]:
    """`current_gold` as it was when the snapshot was taken."""
    by_then = GoldVersion.objects.filter(pk__lte=snapshot.last_version_id)
    return visible(actor, by_then.exclude(Exists(by_then.filter(supersedes=OuterRef("pk")))))


def project_snapshots(actor: Actor) -> QuerySet[Snapshot]:
    """Newest first."""
    return Snapshot.objects.filter(project=actor.project).order_by("-number")


def last_version_id(actor: Actor) -> int:
    versions = GoldVersion.objects.filter(project=actor.project).order_by("-id")
    return versions.values_list("pk", flat=True).first() or 0


def history(case: OnCase) -> QuerySet[GoldVersion]:
    """Newest first."""
    versions = GoldVersion.objects.filter(record_id=case.record_id, field=case.field)
    return versions.order_by("-number")


def gold_by_case(record_ids: Iterable[int]) -> dict[tuple[int, str], GoldVersion]:
    versions = GoldVersion.objects.filter(record_id__in=record_ids).order_by("number")
    return {version.case_key: version for version in versions}


def decisive_quotes(actor: Actor, field: str) -> dict[int, list[str]]:
    """By record: what people have lately found decisive for this field."""
    recent = valid_gold(actor).filter(field=field).exclude(evidence=[]).order_by("-id")
    return {
        record_id: [each["quote"] for each in evidence if each.get("quote")]
        for record_id, evidence in recent.values_list("record_id", "evidence")[:SEARCH_EXAMPLES]
    }
