"""Storing what a reviewer says. What follows from it is a workflow's business."""

from dataclasses import replace

from django.db.models import QuerySet
from more_itertools import first

from metis_review.accounts.actor import Actor
from metis_review.database import locks
from metis_review.database.prepared import Change, insert, prepared, prepared_change
from metis_review.errors import BadInputError
from metis_review.ledger.recording import action, record
from metis_review.records.models import OnCase
from metis_review.reviews.access import unseen_by
from metis_review.reviews.models import Draft, Exposure, Judgment, Question, Slot, Stage
from metis_review.reviews.queries import judgments_on, with_own_work
from metis_review.reviews.statements import Statement
from metis_review.rubrics.queries import current_rubric
from metis_review.rules.authority import Action, grant_for
from metis_review.rules.settlement import Response
from pipeline.rubric import FieldType
from pipeline.tags import Severity

RESPONSE_DUTIES = {
    Response.UNRESOLVED: {Action.ADJUDICATE},
    Response.EXCEPTION: {Action.APPLY_RULE},
}


class SlotLostError(BadInputError):
    def __init__(self) -> None:
        super().__init__(
            "That question is no longer yours: someone else took it while you were away, "
            "or it was withdrawn. Your draft is kept."
        )


@action
def lock(actor: Actor, question: Question, statement: Statement) -> Judgment:
    """The initial judgment. Sent twice, the first one stands."""
    slot = _take_slot(actor, question)
    if slot is None or slot.locked:
        return _already_done(actor, question, Stage.INITIAL, slot.duty if slot else None)
    initial = _judgment(actor, question, Action(slot.duty), statement)
    initial.stage = Stage.INITIAL
    initial.exposed = not slot.unseen
    insert(initial)
    if not initial.exposed and statement.response != Response.OUT_OF_SCOPE:
        insert(Exposure(person_id=initial.reviewer_id, **question.same_case()))
    _drop_draft(actor, slot)
    record(actor, "judgment.locked", initial, question=question.pk)
    return initial


@action
def finalize(actor: Actor, question: Question, statement: Statement) -> list[Judgment]:
    """Stores the final judgment, which frees the slot, and gives all that the question now has.

    Sent twice, the second time gives none.
    """
    slot = _take_slot(actor, question)
    if slot is None:
        _already_done(actor, question, Stage.FINAL)
        return []
    earlier = judgments_on(question=question)
    mine = _own(actor, earlier)
    initial = _latest(mine, Stage.INITIAL, slot.duty)
    if initial is None:
        raise BadInputError("Lock your own answer first.")
    final = _store_final(actor, question, initial, statement, _latest(mine, Stage.FINAL, slot.duty))
    _drop_slot(slot_id=slot.pk)
    _drop_draft(actor, slot)
    return [*earlier, final]


@action
def correct(actor: Actor, earlier: Judgment, statement: Statement) -> Judgment:
    """A new final judgment in place of one's own. The initial one stays as it was locked."""
    question = earlier.question
    locks.take_records(actor.project_id, [question.record_id])
    question.refresh_from_db()
    if question.matter.purged:
        raise BadInputError("This matter has been purged, so its answers cannot be reopened.")
    if not statement.change_reason:
        raise BadInputError("Say why you are reopening this answer.")
    if Judgment.objects.filter(supersedes=earlier).exists():
        raise BadInputError("You have already corrected this answer. Reopen the newer one.")
    later = Question.objects.filter(pk__gt=question.pk, **question.same_case())
    if question.state == Question.State.WITHDRAWN or later.exists():
        raise BadInputError("This case has been asked again since. Question its label instead.")
    assert earlier.initial is not None
    return _store_final(actor, question, earlier.initial, statement, earlier)


@action
def look(actor: Actor, case: OnCase) -> None:
    """Gives up being blind on this case."""
    exposure, new = Exposure.objects.get_or_create(
        person_id=actor.reviewer.user_id, **case.same_case()
    )
    if new:
        record(actor, "case.looked_at", exposure, record=case.record_id)


def _take_slot(actor: Actor, question: Question) -> Slot | None:
    locks.take_records(actor.project_id, [question.record_id])
    return first(_own_slots(actor, question_id=question.pk), None)


@prepared
def _own_slots(actor: Actor, *, question_id: int) -> QuerySet[Slot]:
    slots = Slot.objects.filter(question_id=question_id, holder_id=actor.reviewer.user_id)
    blindness = {"unseen": unseen_by(actor)}
    return with_own_work(actor, slots).annotate(**blindness).select_for_update()


def _own(actor: Actor, judgments: list[Judgment]) -> list[Judgment]:
    return [each for each in judgments if each.reviewer_id == actor.reviewer.user_id]


@prepared_change
def _drop_slot(*, slot_id: int) -> Change:
    return Change(Slot.objects.filter(pk=slot_id))


def _drop_draft(actor: Actor, slot: Slot) -> None:
    if slot.drafted:
        _drop_own_draft(actor, question_id=slot.question_id)


@prepared_change
def _drop_own_draft(actor: Actor, *, question_id: int) -> Change:
    return Change(Draft.objects.filter(question_id=question_id, reviewer_id=actor.user_id))


def _latest(mine: list[Judgment], stage: Stage, duty: str | None = None) -> Judgment | None:
    return next((j for j in reversed(mine) if j.stage == stage and duty in (None, j.duty)), None)


def _already_done(
    actor: Actor, question: Question, stage: Stage, duty: str | None = None
) -> Judgment:
    if done := _latest(_own(actor, judgments_on(question=question)), stage, duty):
        return done
    raise SlotLostError


def _store_final(
    actor: Actor,
    question: Question,
    initial: Judgment,
    statement: Statement,
    supersedes: Judgment | None,
) -> Judgment:
    if statement.spans:
        statement = replace(statement, found_nothing=False)
    statement.check_complete()
    final = _judgment(actor, question, Action(initial.duty), statement)
    final.stage = Stage.FINAL
    final.initial = initial
    final.supersedes = supersedes
    final.exposed = initial.exposed
    final.findings = statement.findings.model_dump(mode="json", exclude_defaults=True)
    final.change_reason = statement.change_reason
    final.changed = _differs(actor, initial, final)
    if final.changed and not final.change_reason:
        raise BadInputError("You changed your answer after the reveal. Say why.")
    insert(final)
    what = "judgment.corrected" if supersedes else "judgment.finished"
    record(actor, what, final, question=question.pk)
    return final


def _differs(actor: Actor, initial: Judgment, final: Judgment) -> bool:
    if initial.response != final.response:
        return True
    if current_rubric(actor).rubric.field(final.field).type == FieldType.ANSWER:
        # Accepting the machine's prose beside one's own is the task, not a change of mind.
        return not set(initial.values) <= set(final.values)
    return set(initial.values) != set(final.values)


def _judgment(actor: Actor, question: Question, duty: Action, statement: Statement) -> Judgment:
    grant = actor.require(duty, question.scope)
    if duty not in RESPONSE_DUTIES.get(statement.response, {duty}):
        raise BadInputError("That answer is not open to you on this question.")
    deciding = Action.VERIFY if duty == Action.SECOND else duty
    widest = grant_for(actor.grants, deciding, replace(question.scope, severity=Severity.LOW))
    version = current_rubric(actor)
    return Judgment(
        **question.same_case(),
        question=question,
        reviewer_id=actor.reviewer.user_id,
        duty=duty.value,
        role=_role(actor, (widest or grant).role),
        decides_up_to=(widest.up_to if widest else Severity.LOW).value,
        authority=actor.authority,
        rubric=version,
        response=statement.response.value,
        values=statement.canonical_values(version.rubric.field(question.field)),
        evidence=statement.evidence(question.record) if statement.spans else [],
        found_nothing=statement.found_nothing,
        note=statement.note,
        simulated=actor.simulated,
        active_seconds=statement.active_seconds,
    )


def _role(actor: Actor, granted_to: str | None) -> str:
    return str(granted_to or actor.reviewer.roles[0])
