"""A reviewer's steps on drawn cases. Each goes through custody, to reach only what is theirs."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from django.utils import timezone

from metis_review.accounts.actor import Actor
from metis_review.audits import offers
from metis_review.audits.actions.labelling import owe_evaluation
from metis_review.audits.models import BlindAnswer, DrawnCase, Unfinished
from metis_review.database import locks
from metis_review.database.custody import custody
from metis_review.errors import BadInputError
from metis_review.ledger.recording import action, record
from metis_review.records.typesetting import Typeset, typeset
from metis_review.reviews.actions.leasing import POSTPONE_FOR
from metis_review.reviews.blind import BlindQuestion, blind_question
from metis_review.reviews.forms import Typed, statement_from
from metis_review.reviews.models import DrawnTime, Question
from metis_review.reviews.queries import MOST_WAITING
from metis_review.rubrics.queries import current_rubric
from metis_review.rules.authority import Action
from metis_review.rules.labelling import Said, next_duty
from metis_review.rules.settlement import Response
from pipeline.rubric import Field
from pipeline.text.passages import passages_in_dispute

RECORDS_TRIED = 20
GRADES: dict[tuple[str, ...], bool] = {("serious",): True, ("minor",): False}


@dataclass(frozen=True)
class Turn:
    """All that the screen may show."""

    question: BlindQuestion
    record: Typeset
    left: int
    peers: Sequence[BlindAnswer]  # only for an adjudicator who has locked their own answer


@action
def take_turn(actor: Actor) -> Turn | None:
    """The next case of the record that they hold, or else of the next record."""
    with custody():
        held = offers.free(actor).filter(holder_id=actor.user_id).select_related("record")
        drawn = held.first() or (held.first() if _claim_record(actor) else None)
        if drawn is None:
            return None
        renew(actor)
        if drawn.passages is None:
            drawn.passages = passages_in_dispute(drawn.record.text, _field(actor, drawn), [])
            drawn.save(update_fields=["passages"])
        answers = offers.heard(drawn)
        is_ruling = offers.is_ruling_next(actor, drawn, answers)
        typed = _unfinished(actor, drawn).content
        question = Question(pk=drawn.pk, passages=drawn.passages, **drawn.record.case(drawn.field))
        duty = Action.ADJUDICATE if is_ruling else Action.VERIFY
        return Turn(
            blind_question(actor, question, duty, typed),
            typeset(drawn.record),
            offers.free(actor)[:MOST_WAITING].count(),
            [each for each in answers if is_ruling and each.response != Response.OUT_OF_SCOPE],
        )


@action
def answer(actor: Actor, drawn_id: int, typed: Typed, *, as_ruling: bool = False) -> None:
    """Locked and final at once. Sent twice, the first one stands."""
    with custody():
        mine = BlindAnswer.objects.filter(drawn_id=drawn_id, reviewer_id=actor.reviewer.user_id)
        drawn = _held(actor, drawn_id)
        answers = offers.heard(drawn) if drawn else []
        if drawn is None or as_ruling != offers.is_ruling_next(actor, drawn, answers):
            if mine.filter(is_ruling=as_ruling).exists():
                return
            raise BadInputError(
                "That question is no longer yours: someone else took it, its labelling was "
                "closed, or you have since seen an answer to it."
            )
        actor.require(Action(drawn.duty), drawn.scope)
        field = _field(actor, drawn)
        statement = statement_from(typed, field)
        beyond = {Response.EXCEPTION} if as_ruling else {Response.EXCEPTION, Response.UNRESOLVED}
        if statement.response in beyond:
            raise BadInputError("That answer is not open to you on this question.")
        statement.check_complete()
        given = BlindAnswer.objects.create(
            **drawn.same_case(),
            drawn=drawn,
            hearing=drawn.hearing,
            reviewer_id=actor.user_id,
            is_ruling=as_ruling,
            authority=actor.authority,
            rubric=current_rubric(actor),
            response=statement.response.value,
            values=statement.canonical_values(field),
            evidence=statement.evidence(drawn.record),
            note=statement.note,
            graded_serious=GRADES.get(tuple(typed.get("grade", ()))),
            simulated=actor.simulated,
            active_seconds=statement.active_seconds,
        )
        DrawnTime.objects.create(
            project=actor.project,
            reviewer_id=actor.reviewer.user_id,
            active_seconds=given.active_seconds,
            simulated=given.simulated,
        )
        Unfinished.objects.filter(drawn=drawn, reviewer_id=actor.user_id).delete()
        _advance(drawn, field, [*answers, given])
        record(actor, "drawn_case.answered", given, labelling=drawn.labelling_id)


@action
def keep_draft(actor: Actor, drawn_id: int, typed: Typed, typed_at: int | None = None) -> None:
    with custody():
        if drawn := _held(actor, drawn_id):
            unfinished = _unfinished(actor, drawn)
            if typed_at is None or typed_at >= unfinished.typed_at:
                unfinished.content, unfinished.typed_at = typed, typed_at or unfinished.typed_at
                unfinished.save()


@action
def postpone(actor: Actor, drawn_id: int) -> None:
    with custody():
        if drawn := _held(actor, drawn_id):
            unfinished = _unfinished(actor, drawn)
            unfinished.postponed_until = timezone.now() + POSTPONE_FOR
            unfinished.save()
            DrawnCase.objects.filter(pk=drawn.pk).update(holder=None)


@action
def renew(actor: Actor) -> None:
    until = timezone.now() + timedelta(minutes=actor.policy.lease_minutes)
    with custody():
        cases = DrawnCase.objects.filter(labelling__in=offers.open_to(actor))
        cases.filter(state=DrawnCase.State.OPEN, holder_id=actor.user_id).update(lease_until=until)


def _claim_record(actor: Actor) -> bool:
    """A record's cases go to one person, so that it is read once."""
    next_up = offers.free(actor).order_by("labelling", "record").values_list("labelling", "record")
    for labelling_id, record_id in next_up.distinct()[:RECORDS_TRIED]:
        if locks.take_records(actor.project_id, [record_id], wait=False):
            cases = offers.free(actor).filter(labelling_id=labelling_id, record_id=record_id)
            if cases.update(holder_id=actor.user_id):
                return True
    return False


def _held(actor: Actor, drawn_id: int) -> DrawnCase | None:
    held = offers.answerable(actor).filter(pk=drawn_id, holder_id=actor.user_id)
    return held.select_related("record", "labelling").select_for_update(of=["self"]).first()


def _unfinished(actor: Actor, drawn: DrawnCase) -> Unfinished:
    whose = {"drawn": drawn, "reviewer_id": actor.user_id}
    return Unfinished.objects.filter(**whose).first() or Unfinished(**drawn.same_case(), **whose)


def _field(actor: Actor, drawn: DrawnCase) -> Field:
    return current_rubric(actor).rubric.field(drawn.field)


def _advance(drawn: DrawnCase, field: Field, answers: list[BlindAnswer]) -> None:
    said = [
        Said(Response(each.response), frozenset(map(field.comparable, each.values)), each.is_ruling)
        for each in answers
    ]
    duty = next_duty(said, needs_two=drawn.needs_two)
    if not drawn.duty == duty == Action.ADJUDICATE or said[-1].response == Response.OUT_OF_SCOPE:
        drawn.holder = None  # an adjudicator keeps it, to rule next
    if duty:
        drawn.duty = duty.value
    else:
        drawn.state, drawn.label = DrawnCase.State.SETTLED, answers[-1]
        owe_evaluation(drawn.labelling)
    # After every answer, since an imported label may be what settles the case.
    grades = (each.graded_serious for each in answers if each.response != Response.OUT_OF_SCOPE)
    drawn.graded_serious = max((grade for grade in grades if grade is not None), default=None)
    drawn.save(update_fields=["holder", "duty", "state", "label", "graded_serious"])
