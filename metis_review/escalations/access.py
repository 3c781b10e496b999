from collections import Counter

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from metis_review.accounts.actor import Actor
from metis_review.escalations.models import Escalation, Incident, Inquiry
from metis_review.escalations.queries import inquiries
from metis_review.records.access import visible, walled_matters
from metis_review.records.models import Record
from metis_review.reviews.access import readable_answers
from metis_review.rules.authority import Action
from metis_review.runs.models import Signal


def in_sight(actor: Actor, rows: QuerySet[Inquiry]) -> QuerySet[Inquiry]:
    """For lists: without those that rest only on matters from which the actor is screened."""
    walled = _walled_signals(actor)
    some = rows.filter(escalation__field__in={field for _, field, _ in walled})
    return rows.exclude(pk__in=[each.pk for each in some if not _rests_in_sight(actor, each)])


def signals_in_sight(actor: Actor, inquiry: Inquiry) -> int:
    escalation = inquiry.escalation
    walled = _walled_signals(actor)[inquiry.candidate_id, escalation.field, escalation.tag]
    return max(0, inquiry.signals - walled)


def _rests_in_sight(actor: Actor, inquiry: Inquiry) -> bool:
    if signals_in_sight(actor, inquiry) or not inquiry.signals:
        return True
    return visible(actor, Record.objects.filter(pk__in=inquiry.suspects)).exists()


def _walled_signals(actor: Actor) -> Counter[tuple[int, str, str]]:
    """By candidate, field and tag."""

    def count() -> Counter[tuple[int, str, str]]:
        walls = walled_matters(actor)
        signals = Signal.objects.filter(attempt__record__matter__in=walls)
        tagged = signals.values_list("attempt__candidate", "field", "tags")
        incidents = Incident.objects.filter(matter__in=walls)
        found = Counter(
            incidents.values_list("inquiry__candidate", "field", "inquiry__escalation__tag")
        )
        return found + Counter((by, field, tag) for by, field, tags in tagged for tag in tags)

    return actor.remember("walled signals", count)


def access_inquiry(actor: Actor, inquiry_id: int) -> Inquiry:
    actor.require(Action.READ_RESULTS)
    return get_object_or_404(inquiries(actor.project_id), pk=inquiry_id)


def readable_cases(actor: Actor, escalation: Escalation) -> set[int]:
    """By record. Even that a case is among them would tell a reviewer why it was chosen."""
    return set(readable_answers(actor, escalation.exhibits.all()).values_list("record", flat=True))
