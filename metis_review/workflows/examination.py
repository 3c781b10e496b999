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
from metis_review.reviews.actions.asking import Ask, withdraw
from metis_review.reviews.models import Purpose, Question, Slot
from metis_review.rules import signals
from metis_review.rules.signals import Doubt
from metis_review.runs.actions.signalling import raise_signals, store_checks
from metis_review.runs.models import Attempt, Inspection
from metis_review.runs.queries import standing_among
from metis_review.workflows.asking import ask_people
from metis_review.workflows.case_files import Case, CaseFiles
from pipeline.contracts import Check, Outcome, Verdict
from pipeline.rubric import FieldType
from pipeline.tags import Severity, worst
from pipeline.validators import validate

Doubts = Mapping[Attempt, Sequence[Doubt]]


def examine(actor: Actor, record_ids: Collection[int]) -> None:
    """Safe to run at any time and any number of times. The slow part holds no lock."""
    files = CaseFiles(actor, record_ids)
    inspections = Inspection.objects.filter(attempt__record_id__in=files.records)
    earlier = {inspection.attempt_id: inspection.checks for inspection in inspections}
    checks: dict[Attempt, Sequence[Check]] = {}
    doubts: dict[Attempt, Sequence[Doubt]] = {}
    asks = []
    for case, attempts in files.attempts.items():
        standing = standing_among(attempts)
        for attempt in attempts:
            checks[attempt] = earlier.get(attempt.pk) or _validate(files, attempt)
            doubts[attempt] = list(_doubts(files, attempt, checks[attempt], standing))
        if ask := _question(files, case, {attempt: doubts[attempt] for attempt in attempts}):
            asks.append(ask)
    _store(actor, files, checks, doubts, asks)


@action
def _store(
    actor: Actor,
    files: CaseFiles,
    checks: Mapping[Attempt, Sequence[Check]],
    doubts: Doubts,
    asks: Sequence[Ask],
) -> None:
    locks.take_records(actor.project_id, files.records)
    store_checks(actor, checks)
    raise_signals(actor, ((attempt, doubt) for attempt in doubts for doubt in doubts[attempt]))
    gold = gold_by_case(files.records)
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


def _validate(files: CaseFiles, attempt: Attempt) -> list[Check]:
    field, document = files.rubric.field(attempt.field), files.records[attempt.record_id].document()
    return validate(files.rubric, field, document, attempt.answer(), attempt.candidate.settings)


def _doubts(
    files: CaseFiles, attempt: Attempt, checks: Sequence[Check], standing: Sequence[Attempt]
) -> Iterator[Doubt]:
    yield from signals.from_checks(checks)
    yield from signals.from_outcome(Outcome(attempt.outcome))
    yield from signals.from_critic(files.rubric, attempt.status, attempt.rule, attempt.ambiguous)
    for rating in files.ratings[attempt.pk]:
        verdict = Verdict(rating.verdict)
        yield from signals.from_rating(rating.judge.name, rating.criterion, verdict, rating.tags)
    field = files.rubric.field(attempt.field)
    if not attempt.answered or attempt not in standing:
        return
    if field.type == FieldType.ANSWER:
        yield from signals.from_prose()
        return
    answers = [other for other in files.attempts[attempt.case_key] if other.answered]
    repeats = [other.label for other in answers if _asked_alike(files, other, attempt)]
    rivals = {other.candidate.name: other.label for other in standing if other.answered}
    yield from signals.from_other_answers(field, attempt.label, repeats, rivals)
    if (gold := files.gold.get(attempt.case_key)) and gold.valid:
        yield from signals.from_gold(field, attempt.label, gold.allowed, gold.number)


def _asked_alike(files: CaseFiles, one: Attempt, other: Attempt) -> bool:
    """Another answer under another rubric is no sign of instability."""
    return one.candidate_id == other.candidate_id and (
        one.run_id == other.run_id or files.rubric_of(one) == files.rubric_of(other)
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
