"""From answers to checks, from checks and ratings to signals, and from signals to questions.

These questions are optional. Only an escalation makes one required, and only a few at a time.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence

from metis_review.accounts.actor import Actor
from metis_review.database import locks
from metis_review.decisions.models import Standing
from metis_review.gold.models import GoldVersion
from metis_review.gold.queries import gold_by_case
from metis_review.ledger.recording import action
from metis_review.priorities.actions import keep_clues
from metis_review.reviews.actions.asking import Ask, withdraw
from metis_review.reviews.models import Purpose, Question, Slot
from metis_review.rules import signals
from metis_review.rules.clues import Answered, Clues, clues_to, doubts_about
from metis_review.rules.signals import Doubt
from metis_review.runs.actions.signalling import raise_signals, store_checks
from metis_review.runs.models import Attempt, Inspection
from metis_review.workflows.asking import ask_people
from metis_review.workflows.case_files import Case, CaseFiles
from pipeline.contracts import Check, Outcome
from pipeline.rubric import FieldType
from pipeline.tags import Severity, worst

Doubts = Mapping[Attempt, Sequence[Doubt]]


def examine(actor: Actor, record_ids: Collection[int]) -> None:
    """Safe to run at any time and any number of times. The slow part holds no lock."""
    files = CaseFiles(actor, record_ids)
    inspections = Inspection.objects.filter(attempt__record_id__in=files.records)
    earlier = {inspection.attempt_id: inspection.checks for inspection in inspections}
    checks: dict[Attempt, Sequence[Check]] = {}
    doubts: dict[Attempt, Sequence[Doubt]] = {}
    answers: dict[Attempt, Answered] = {}
    asks = []
    for case, attempts in files.attempts.items():
        for attempt in attempts:
            checks[attempt] = earlier.get(attempt.pk) or files.validate(attempt)
            answers[attempt] = files.answered(attempt, checks[attempt])
            doubts[attempt] = list(_doubts(actor, files, attempt, answers[attempt]))
        if ask := _question(files, case, {attempt: doubts[attempt] for attempt in attempts}):
            asks.append(ask)
    _store(actor, files, checks, doubts, asks, dict(_clues(actor, files, answers)))


@action
def _store(
    actor: Actor,
    files: CaseFiles,
    checks: Mapping[Attempt, Sequence[Check]],
    doubts: Doubts,
    asks: Sequence[Ask],
    clues: Mapping[Attempt, Clues],
) -> None:
    locks.take_records(actor.project_id, files.records)
    store_checks(actor, checks)
    raise_signals(actor, ((attempt, doubt) for attempt in doubts for doubt in doubts[attempt]))
    gold = gold_by_case(files.records)
    keep_clues(actor, clues, gold)
    # A case that was decided while we were looking needs nobody any more.
    ask_people(actor, [ask for ask in asks if gold.get(ask.case) == files.gold.get(ask.case)])
    if gold:
        _withdraw_what_gold_answers(actor, gold, {ask.case for ask in asks})


def _withdraw_what_gold_answers(
    actor: Actor, gold: Mapping[Case, GoldVersion], still_needed: Collection[Case]
) -> None:
    slots = Slot.objects.filter(record_id__in={record_id for record_id, _ in gold})
    untouched = slots.filter(lease_until=None, started=False, question__purpose=Purpose.SIGNAL)
    questions = Question.objects.filter(pk__in=untouched.values("question"))
    answered = {case for case, version in gold.items() if version.valid} - set(still_needed)
    withdraw(actor, [question for question in questions if question.case_key in answered])


def _clues(
    actor: Actor, files: CaseFiles, answers: Mapping[Attempt, Answered]
) -> Iterator[tuple[Attempt, Clues]]:
    """For each case, to the answer of the candidate under review, or else to the latest."""
    wanted = actor.policy.candidate_under_review
    for attempts in files.attempts.values():
        scored = (a for a in attempts if answers[a].stands and answers[a].can_be_scored)
        if sought := max(scored, key=lambda a: (a.candidate.name == wanted, a.pk), default=None):
            yield sought, clues_to(files.rubric, answers[sought])


def _doubts(
    actor: Actor, files: CaseFiles, attempt: Attempt, answered: Answered
) -> Iterator[Doubt]:
    yield from doubts_about(files.rubric, answered)
    gold = files.gold.get(attempt.case_key)
    if gold and gold.valid and attempt.answered and answered.stands and answered.can_be_scored:
        yield from signals.from_gold(
            actor.policy, answered.field, attempt.label, gold.allowed, gold.number
        )


def _question(files: CaseFiles, case: Case, doubts: Doubts) -> Ask | None:
    gold = files.gold.get(case)
    if gold and gold.standing == Standing.QUARANTINED:
        return None
    if gold:
        doubts = {a: found for a, found in doubts.items() if _beyond_gold(files, gold, a, found)}
    priority = max(
        (
            signals.priority(found)
            for attempt, found in doubts.items()
            if _worth_asking(attempt, found)
        ),
        default=0,
    )
    if not priority:
        return None
    weighty = [doubt for found in doubts.values() for doubt in found if signals.WEIGHTS[doubt.kind]]
    severity = worst(doubt.severity for doubt in weighty)
    return files.ask(
        case,
        priority=priority,
        severity=severity,
        tags={tag for doubt in weighty for tag in doubt.tags},
    )


def _worth_asking(attempt: Attempt, doubts: Sequence[Doubt]) -> bool:
    return attempt.outcome in (Outcome.ANSWERED, Outcome.ABSTAINED) or _is_critical(doubts)


def _beyond_gold(
    files: CaseFiles, gold: GoldVersion, attempt: Attempt, doubts: Sequence[Doubt]
) -> bool:
    """Gold scores a new label, and nobody is asked. It cannot score conduct, or new prose."""
    if gold.decision_id and attempt.created_at < gold.created_at:
        return False
    field = files.rubric.field(attempt.field)
    new_prose = field.type == FieldType.ANSWER and not field.allows(gold.allowed, attempt.label)
    return new_prose or _is_critical(doubts)


def _is_critical(doubts: Sequence[Doubt]) -> bool:
    return any(doubt.severity == Severity.CRITICAL for doubt in doubts)
