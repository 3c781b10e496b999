"""The authority track: bounded questions, put to people a few at a time."""

from collections.abc import Iterator

from django.db.models import Q, QuerySet
from django.utils import timezone

from metis_review.database import locks
from metis_review.escalations.dossier import Dossier, Item
from metis_review.gold.queries import gold_by_case
from metis_review.ledger.recording import action
from metis_review.reviews.actions.asking import Ask
from metis_review.reviews.models import Lane, Question, Slot
from metis_review.reviews.queries import open_questions
from metis_review.reviews.routing import Roster, team_grants, with_scope
from metis_review.rules.escalation.state import State
from metis_review.rules.escalation.terms import Finding, Hold, Part
from metis_review.workflows.asking import ask_people
from metis_review.workflows.case_files import CaseFiles
from pipeline.tags import Severity

LEAD_PRIORITY = 500  # ahead of the learned order, and behind a critical signal


def holds(dossier: Dossier) -> Iterator[Hold]:
    """An unclear rule holds whatever has its field and tag. The rest goes on."""
    actor = dossier.actor
    disputed = Slot.objects.filter(
        project=actor.project, lane=Lane.BOUNDARY, field=dossier.field.id
    )
    ours = Q(record_id__in=dossier.items) | Q(question__tags__contains=[dossier.tag])
    if disputed.filter(ours).exists():
        yield Hold.BOUNDARY
    required = _required(dossier)
    if required.filter(due_at__lt=timezone.now()).exists():
        yield Hold.OVERDUE
    if slots := list(with_scope(Slot.objects.filter(question__in=required))):
        roster = Roster.load(slots, actor.remember("team grants", lambda: team_grants(actor)))
        if not all(map(roster.has_someone_for, slots)):
            yield Hold.NO_REVIEWER


def ask(dossier: Dossier, state: State) -> None:
    """A first case is always asked about. Others wait for room in the queue."""
    wanted = dossier.unreviewed(*state.parts_to_ask)
    if not wanted:
        return
    actor, leads = dossier.actor, {item.record.pk for item in dossier.of(Part.LEAD)}
    asked = set(_required(dossier).values_list("record", flat=True))
    most = actor.policy.most_required_questions
    room = most - open_questions(actor).filter(due_at__isnull=False)[:most].count()
    waiting = [item for item in wanted if item.record.pk not in asked]
    others = sorted((item for item in waiting if item.record.pk not in leads), key=_promise)
    chosen = [*(item for item in waiting if item.record.pk in leads), *others[:room]]
    if not chosen:
        return
    files = CaseFiles(actor, [item.record.pk for item in chosen])
    # The attorney is needed for the critical case itself, not for every record that is like it.
    wider = Severity.HIGH if state.critical else state.severity
    asks = [
        files.ask(
            (item.record.pk, dossier.field.id),
            required=True,
            tags=[dossier.tag],
            severity=state.severity if item.record.pk in leads else wider,
            priority=LEAD_PRIORITY if item.record.pk in leads else 0,
        )
        for item in chosen
    ]
    _ask_if_undecided(dossier, asks)


@action
def _ask_if_undecided(dossier: Dossier, asks: list[Ask]) -> None:
    record_ids = [each.record.pk for each in asks]
    locks.take_records(dossier.actor.project_id, record_ids)
    decided = {case for case, gold in gold_by_case(record_ids).items() if not gold.expired}
    ask_people(dossier.actor, [each for each in asks if each.case not in decided])


def _promise(item: Item) -> tuple[bool, bool]:
    """A real record's ruling serves its variants too, and every later version."""
    return item.finding != Finding.DEFECT, item.record.synthetic


def _required(dossier: Dossier) -> QuerySet[Question]:
    return open_questions(dossier.actor).filter(
        record_id__in=dossier.items, field=dossier.field.id, due_at__isnull=False
    )
