"""Reports that read a whole project. A small one is read at once, a large one by the worker."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import IntEnum
from typing import Any

from django.core.cache import cache
from django.utils import timezone
from redis import RedisError

from metis_review.accounts.actor import Actor
from metis_review.accounts.models import Membership
from metis_review.gold.models import GoldVersion, ModelLabel
from metis_review.ledger.digests import digest
from metis_review.ledger.models import Entry
from metis_review.ledger.recording import action
from metis_review.records.access import walled_matters
from metis_review.records.models import Record
from metis_review.reports.comparison import compare_by_id
from metis_review.reports.counts import counts
from metis_review.reports.judges import judge_figures
from metis_review.reports.newest import newest
from metis_review.reports.outcomes import outcomes
from metis_review.reports.snapshot_scores import snapshot_scores
from metis_review.reports.team import team_figures
from metis_review.reviews.stranded import stranded_anywhere
from metis_review.runs.forecast import forecast_by_id
from metis_review.runs.models import Attempt
from metis_review.work.actions import owe
from metis_review.work.models import OwedWork

MOST_ROWS_AT_ONCE = 2500
KEPT_SECONDS = 24 * 3600
# Figures rest for this many times as long as they took, so a busy project cannot hog the worker.
REST = 5


class Report(IntEnum):
    NEWEST = 1
    COMPARISON = 2
    JUDGES = 3
    OUTCOMES = 4
    SNAPSHOT = 5
    FORECAST = 6
    COUNTS = 7
    TEAM = 8
    STRANDED = 9


COUNTERS: dict[Report, Callable[..., Any]] = {
    Report.NEWEST: newest,
    Report.COMPARISON: compare_by_id,
    Report.JUDGES: judge_figures,
    Report.OUTCOMES: outcomes,
    Report.SNAPSHOT: snapshot_scores,
    Report.FORECAST: forecast_by_id,
    Report.COUNTS: counts,
    Report.TEAM: team_figures,
    # Its id names the team, so that what was counted for an earlier team is never shown.
    Report.STRANDED: lambda actor, _team: stranded_anywhere(actor),
}
# These leave out what is still closed to a reader who judges.
BLIND = {Report.TEAM}


@dataclass(frozen=True)
class Counted:
    value: Any
    at: datetime
    state: object
    rests_until: datetime


@dataclass(frozen=True)
class Figures:
    """They leave out the reader's walled matters. A page that names a case must check blindness."""

    value: Any = None
    as_of: datetime | None = None  # set when the project has changed since
    ready: bool = True
    counting: bool = False
    failed: bool = False


def figures(actor: Actor, report: Report, *ids: int) -> Figures:
    if actor.remember("is small", lambda: _is_small(actor)):
        return Figures(COUNTERS[report](actor, *ids))
    job: dict[str, Any] = {"report": int(report), "ids": list(ids)}
    try:
        counted: Counted | None = cache.get(_key(actor, **job))
    except RedisError:  # nor could the worker be asked
        return Figures(ready=False, failed=True)
    if counted and counted.state == _state(actor):
        return Figures(counted.value)
    if counted and timezone.now() < counted.rests_until:
        return Figures(counted.value, counted.at)
    is_own = walled_matters(actor) or _blind_reader(actor, report)
    failed = _ask_worker(actor, job | {"member_id": actor.reviewer.pk} if is_own else job)
    value, as_of = (counted.value, counted.at) if counted else (None, None)
    return Figures(value, as_of, ready=bool(counted), counting=not failed, failed=failed)


def count_figures(actor: Actor, report: int, ids: list[int], member_id: int = 0) -> None:
    """For a member from whom something is kept. All others share one count."""
    if member_id:
        actor = Actor.person(Membership.objects.get(project=actor.project, pk=member_id))
    key = _key(actor, report, ids)
    state, at, began = _state(actor), timezone.now(), time.monotonic()
    value = COUNTERS[Report(report)](actor, *ids)
    rests_until = at + timedelta(seconds=REST * (time.monotonic() - began))
    cache.set(key, Counted(value, at, state, rests_until), KEPT_SECONDS)


@action
def _ask_worker(actor: Actor, job: dict[str, Any]) -> bool:
    """Says whether the worker has given this job up."""
    owed = OwedWork.objects.filter(project_id=actor.project_id, kind="count_figures", ids=job)
    if earlier := owed.first():
        return earlier.failed
    owe(actor.project_id, "count_figures", **job)
    return False


def _is_small(actor: Actor) -> bool:
    kinds = (Attempt, GoldVersion, Record, ModelLabel)
    tables = (kind._default_manager.filter(project=actor.project).order_by("id") for kind in kinds)
    return not any(rows.values_list("id")[MOST_ROWS_AT_ONCE:][:1] for rows in tables)


def _state(actor: Actor) -> object:
    """Every change is in the ledger, except that gold expires with the day."""
    head = Entry.objects.filter(project_id=actor.project_id).order_by("-sequence")
    return head.values_list("hash", flat=True).first(), timezone.localdate()


def _key(actor: Actor, report: int, ids: list[int]) -> str:
    walls = digest(sorted(walled_matters(actor)))
    reader = _blind_reader(actor, report)
    return ":".join(map(str, ["figures", actor.project.slug, walls, reader, report, *ids]))


def _blind_reader(actor: Actor, report: int) -> int | None:
    return actor.user_id if report in BLIND and actor.judges else None
