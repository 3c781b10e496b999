"""Signals that share a field and a tag join one escalation, however many there are."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from django.db.models import Exists, Q
from more_itertools import unique_everseen

from metis_review.accounts.actor import Actor
from metis_review.escalations.actions.stepping import inquiry_into, lock, take_step
from metis_review.escalations.models import MOST_SUSPECTS, Cursor, Inquiry
from metis_review.gold.queries import valid_gold
from metis_review.ledger.models import Entry
from metis_review.ledger.recording import action
from metis_review.reviews.access import THIS_CASE
from metis_review.rules.escalation.events import Signalled
from metis_review.rules.signals import Kind
from metis_review.runs.models import Candidate, Signal
from pipeline.tags import Severity, worst

ENTRIES_AT_ONCE = 50
CONFIRMING = (Kind.CHECK, Kind.GOLD)
# A missing answer and a piece of prose need a run or a reader, and point to no mechanism.
NO_MECHANISM = (Kind.NO_ANSWER, Kind.PROSE)


@dataclass
class _Group:
    signals: int = 0
    severities: set[str] = field(default_factory=set)
    telling: list[int] = field(default_factory=list)
    others: list[int] = field(default_factory=list)


@action
def join_signals(actor: Actor) -> bool:
    """Takes in some of the signals that the ledger says are new. False once there are none."""
    lock(actor)
    cursor, _ = Cursor.objects.get_or_create(project=actor.project)
    raised = Entry.objects.filter(
        project_id=actor.project_id, action="signals.raised", sequence__gt=cursor.joined
    )
    entries = list(raised.order_by("sequence")[:ENTRIES_AT_ONCE])
    if not entries:
        return False
    candidates = Candidate.objects.filter(project=actor.project).in_bulk()
    for (candidate_id, field_id, tag), group in _grouped(actor, entries).items():
        inquiry = inquiry_into(actor, candidates[candidate_id], field_id, tag)
        suspect(inquiry, group.telling, group.others, signals=group.signals)
        severity = _severity(actor, tag, group)
        take_step(actor, inquiry, Signalled(severity=severity, confirmed=bool(group.telling)))
    cursor.joined = entries[-1].sequence
    cursor.save(update_fields=["joined"])
    return True


@action
def suspect(
    inquiry: Inquiry, telling: Iterable[int], others: Iterable[int] = (), *, signals: int = 1
) -> None:
    """The caller holds the lock."""
    inquiry.suspects = list(unique_everseen([*telling, *inquiry.suspects, *others]))[:MOST_SUSPECTS]
    inquiry.signals += signals
    inquiry.save(update_fields=["suspects", "signals"])


def _severity(actor: Actor, tag: str, group: _Group) -> Severity:
    """A mere doubt keeps its own severity. A confirmed failure has its tag's, unless critical."""
    return worst([*group.severities, actor.policy.severity_of([tag] if group.telling else [])])


def _grouped(actor: Actor, entries: Sequence[Entry]) -> dict[tuple[int, str, str], _Group]:
    spans = [span for entry in entries for table in entry.covers for span in table["ids"]]
    new = Signal.objects.filter(Q(*(("pk__range", span) for span in spans), _connector=Q.OR))
    # Gold scores a label, so it has already answered whoever merely doubted one.
    scored = Q(Exists(valid_gold(actor).filter(**THIS_CASE))) & ~Q(
        Q(kind__in=[*CONFIRMING, Kind.INSTABILITY]) | Q(severity=Severity.CRITICAL)
    )
    rows = new.exclude(kind__in=NO_MECHANISM).exclude(scored).order_by("id")
    groups: dict[tuple[int, str, str], _Group] = {}
    for candidate_id, field_id, tags, kind, severity, record_id in rows.values_list(
        "attempt__candidate", "field", "tags", "kind", "severity", "record"
    ).iterator(5000):
        for tag in tags:
            group = groups.setdefault((candidate_id, field_id, tag), _Group())
            group.signals += 1
            if kind not in CONFIRMING or severity == Severity.CRITICAL:
                group.severities.add(severity)
            records = group.telling if kind in CONFIRMING else group.others
            if len(records) < MOST_SUSPECTS:
                records.append(record_id)
    return groups
