"""Opening, moving on and closing questions. The caller holds the locks on their records."""

import secrets
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import timedelta

from django.db.models import F, QuerySet
from django.utils import timezone

from metis_review.accounts.actor import Actor
from metis_review.database.prepared import Change, prepared_change
from metis_review.ledger.recording import action, record
from metis_review.records.models import Record
from metis_review.reviews.models import LANES, Lane, Postponement, Purpose, Question, Slot
from metis_review.rules.authority import Action
from metis_review.rules.settlement import Need
from metis_review.rules.signals import MOST_WEIGHT
from pipeline.contracts import Span
from pipeline.tags import Severity, worst

ANYONE = (None,)

_random = secrets.SystemRandom()


@dataclass(frozen=True)
class Ask:
    record: Record
    field: str
    passages: Sequence[Span]
    purpose: Purpose = Purpose.SIGNAL
    required: bool = False
    severity: Severity = Severity.MEDIUM
    tags: Collection[str] = ()
    priority: int = 0
    duty: Action = Action.VERIFY
    rule: str = ""
    note: str = ""
    reviewers: Collection[int] = ()  # each gets a slot of their own

    @property
    def case(self) -> tuple[int, str]:
        return self.record.pk, self.field


@action
def open_questions(actor: Actor, asks: Sequence[Ask]) -> list[Question]:
    if not asks:
        return []
    questions = [
        Question(
            **ask.record.case(ask.field),
            passages=ask.passages,
            purpose=ask.purpose,
            first_duty=ask.duty.value,
            rule=ask.rule,
            note=ask.note,
            severity=str(ask.severity),
            tags=sorted(ask.tags),
            priority=ask.priority,
            sampled=_random.random() < actor.policy.second_opinion_share,
        )
        for ask in asks
    ]
    for ask, question in zip(asks, questions, strict=True):
        if ask.required:
            _require(actor, question)
    Question.objects.bulk_create(questions, batch_size=1000)
    slots = [
        _slot(question, ask.duty, reserved_for=reviewer)
        for ask, question in zip(asks, questions, strict=True)
        for reviewer in ask.reviewers or ANYONE
    ]
    Slot.objects.bulk_create(slots, batch_size=1000)
    record(actor, "questions.opened", actor.project, questions=[q.pk for q in questions])
    return questions


@action
def press(actor: Actor, pressed: Sequence[tuple[Question, Ask]]) -> None:
    """More is known about cases that are already being asked. The stakes can only rise."""
    slots = Slot.objects.filter(question__in=[question for question, _ in pressed])
    seen = {slot.question_id for slot in slots if slot.lease_until or slot.started}
    changed = {}
    for question, ask in pressed:
        before = _stakes(question)
        question.severity = worst([question.severity, ask.severity]).value
        question.tags = sorted({*question.tags, *ask.tags})
        question.priority = max(question.priority, ask.priority)
        question.note = "\n".join(filter(None, dict.fromkeys([question.note, ask.note])))
        if ask.required and not question.required:
            _require(actor, question)
        if question.pk not in seen:  # once anyone has seen the passages, they are fixed
            question.passages = [list(span) for span in ask.passages]
        if _stakes(question) != before:
            changed[question.pk] = question
    if changed:
        Question.objects.bulk_update(changed.values(), STAKES)
        moved = [slot for slot in slots if slot.question_id in changed]
        for slot in moved:
            slot.rank = _rank(changed[slot.question_id], slot.started)
        Slot.objects.bulk_update(moved, ["rank"])
        record(actor, "questions.pressed", actor.project, questions=list(changed))


@action
def wait_for(actor: Actor, question: Question, need: Need, dispute: str = "") -> None:
    """Leaves exactly one slot, for the judgment that the question now needs."""
    question.state = Question.State.OPEN
    question.waits_because = need.reason
    question.dispute = dispute
    if need.duty not in (Action.VERIFY, Action.APPLY_RULE) and not question.required:
        _require(actor, question)  # a person's time is already in it
    question.save(update_fields=["state", "waits_because", "dispute", "due_at", "severity"])
    slots = Slot.objects.filter(question=question)
    slots.exclude(duty=need.duty).delete()
    if not slots.exists():
        _slot(question, need.duty, started=True).save()


@action
def close(questions: QuerySet[Question] | Sequence[Question], state: Question.State) -> None:
    _close(state, ids=[question.pk for question in questions])


@prepared_change
def _close(state: Question.State, *, ids: list[int]) -> list[Change]:
    closed = {"state": state, "waits_because": "", "dispute": ""}
    return [
        Change(Slot.objects.filter(question__one_of=ids)),
        Change(Postponement.objects.filter(question__one_of=ids)),
        Change(Question.objects.filter(pk__one_of=ids), closed),
    ]


@action
def withdraw(actor: Actor, questions: QuerySet[Question] | Sequence[Question]) -> None:
    if ids := [question.pk for question in questions]:
        close(questions, Question.State.WITHDRAWN)
        record(actor, "questions.withdrawn", actor.project, questions=ids)


@action
def bring_forward(actor: Actor, cases: Sequence[tuple[int, str]], earlier: Collection[int]) -> None:
    """These cases lead their bands in this order; others on the `earlier` records fall back.

    It needs no lock on a record, and passes over a slot that a reviewer is taking.
    """
    lead = {case: MOST_WEIGHT + len(cases) - place for place, case in enumerate(cases)}
    record_ids = {*earlier, *(record_id for record_id, _ in cases)}
    slots = Slot.objects.filter(project=actor.project, record_id__in=record_ids, lane=Lane.REVIEW)
    moved = []
    for slot in slots.annotate(own=F("question__priority")).select_for_update(
        skip_locked=True, of=["self"]
    ):
        band = slot.rank - slot.rank % Slot.STARTED
        rank = band + max(slot.own, lead.get(slot.case_key, 0))
        if rank != slot.rank:
            slot.rank = rank
            moved.append(slot)
    Slot.objects.bulk_update(moved, ["rank"])


STAKES = ["severity", "tags", "priority", "note", "due_at", "passages"]


def _stakes(question: Question) -> list[object]:
    return [getattr(question, name) for name in STAKES]


def _require(actor: Actor, question: Question) -> None:
    question.due_at = timezone.now() + timedelta(days=actor.policy.days_to_answer)


def _rank(question: Question, started: bool) -> int:
    return question.priority + Slot.REQUIRED * question.required + Slot.STARTED * started


def _slot(
    question: Question, duty: Action, *, reserved_for: int | None = None, started: bool = False
) -> Slot:
    started = started or reserved_for is not None
    return Slot(
        **question.same_case(),
        question=question,
        duty=duty.value,
        lane=LANES[duty],
        rank=_rank(question, started),
        started=started,
        reserved_for_id=reserved_for,
    )
