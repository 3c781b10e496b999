"""One pass of the live queue's order: learn, rescore a bounded set of cases, and place the next."""

from collections.abc import Collection, Mapping, Sequence
from itertools import islice

from django.db.models import Subquery
from django.utils import timezone
from more_itertools import take, unique_everseen

from metis_review.accounts.actor import Actor
from metis_review.database import locks
from metis_review.escalations.queries import history
from metis_review.gold.queries import gold_by_case, last_version_id, valid_gold
from metis_review.ledger.recording import action
from metis_review.priorities import queries
from metis_review.priorities.actions import begin_reordering, store_order
from metis_review.priorities.models import Priority
from metis_review.reviews.access import THIS_CASE
from metis_review.reviews.actions import asking
from metis_review.reviews.actions.asking import Ask
from metis_review.reviews.models import Purpose, Question, Slot
from metis_review.rubrics.queries import current_rubric
from metis_review.rules.clues import Clues, tags_of_error
from metis_review.rules.explaining import explain
from metis_review.rules.inputs import PER_SIGNAL_WEIGHT, in_points
from metis_review.rules.lessons import Lesson
from metis_review.rules.ordering import MOST_LESSONS, Ordering
from metis_review.rules.shares import Share
from metis_review.workflows.asking import open_by_case
from metis_review.workflows.case_files import Case, CaseFiles

PLACES = 100
# A case with no signal gets a question only this near the head, and loses it only past the last
# place. So few are ever open, and they do not come and go with each decision.
ASKED_AHEAD = 20
LATEST_ERRORS = 10  # each has the cases with its field and label rescored at once
OWN_PURPOSES = (Purpose.LIKELY, Purpose.CHANCE)


def reorder(actor: Actor) -> None:
    """Safe to run at any time. The slow part holds no lock."""
    state = begin_reordering(actor)
    state.gold_id = last_version_id(actor)
    lessons, review_has_begun = lessons_up_to(actor, state.gold_id)
    cells = unique_everseen(lesson.clues.cell for lesson in reversed(lessons) if lesson.wrong)
    in_turn, lots = queries.next_in_turn(actor, state.reached_id), queries.next_lots(actor)
    rows = {*in_turn, *lots, *queries.contenders(actor, take(LATEST_ERRORS, cells))}
    fields = {field.id for field in current_rubric(actor).rubric.fields}
    decided = queries.decided_since(rows)
    waiting = sorted(
        (row for row in rows if row.pk not in decided and row.field in fields),
        key=lambda row: row.pk,
    )

    state.at, state.lessons = timezone.now(), len(lessons)
    state.reached_id = in_turn[-1].pk if len(in_turn) == queries.IN_TURN else 0
    clues = [Clues.model_validate(row.clues) for row in waiting]
    ordering = Ordering(clues, state.at, actor.policy, floors=history(actor.project_id))
    ordering.learn(lessons)
    indexes = dict(zip(waiting, map(in_points, ordering.indexes()), strict=True))

    questions = open_by_case({row.record_id for row in waiting})
    placed = _place(actor, ordering, indexes, questions, lots, review_has_begun)
    unasked = [row for row in placed[:ASKED_AHEAD] if row.case_key not in questions]
    _ask_and_withdraw(actor, _asks(actor, unasked), {row.case_key for row in placed})
    asking.bring_forward(actor, [row.case_key for row in placed], queries.placed_records(actor))
    store_order(state, dict.fromkeys(rows) | indexes, placed)


def lessons_up_to(actor: Actor, gold_id: int) -> tuple[list[Lesson], bool]:
    """Oldest first; and whether any is the team's own decision, as against an imported label."""
    fields = {field.id: field for field in current_rubric(actor).rubric.fields}
    own = Priority.objects.filter(**THIS_CASE)
    latest = (
        valid_gold(actor)
        .filter(pk__lte=gold_id)
        .order_by("-id")
        .only("matter", "field", "allowed", "created_at", "decision")
    )
    versions = list(
        latest.annotate(answer=Subquery(own.values("answer")), clues=Subquery(own.values("clues")))[
            :MOST_LESSONS
        ]
    )
    lessons = [
        Lesson(
            Clues.model_validate(version.clues),
            version.matter_id,
            tags_of_error(fields[version.field], version.answer, version.allowed),
            version.created_at,
        )
        for version in reversed(versions)
        if version.clues and version.field in fields
    ]
    return lessons, any(version.decision_id for version in versions)


def _place(
    actor: Actor,
    ordering: Ordering,
    indexes: Mapping[Priority, int],
    questions: Mapping[Case, Question],
    lots: Sequence[Priority],
    review_has_begun: bool,
) -> list[Priority]:
    """Until people have begun to review, it orders the questions that there are and adds none."""
    rows = list(indexes)
    in_hand = {case for case, question in questions.items() if question.waits_because}
    raised = {case for case, question in questions.items() if not _is_ours(question)} - in_hand
    # A case with no signal must outrank some case that has one, or be as likely as one that did.
    bar = min(
        [
            in_points(PER_SIGNAL_WEIGHT),
            *(indexes[r] for r in rows if r.case_key in raised and r.clues.get("signals")),
        ]
    )
    may_add = review_has_begun and any(t.wrong for t in ordering.experience.by_field.values())
    askable = [
        row.case_key in raised
        or (may_add and row.lot is not None and row.case_key not in in_hand and indexes[row] >= bar)
        for row in rows
    ]
    position = {row: place for place, row in enumerate(rows) if row.case_key not in in_hand}
    drawn = [position[row] for row in lots if row in position and review_has_begun]
    picks = ordering.take(queries.budget_this_week(actor), drawn, askable)
    placed, now = [], timezone.now()
    for place, pick in enumerate(islice(picks, PLACES), 1):
        row = rows[pick.case]
        reasons = explain(ordering, ordering.waiting[pick.case], row.seen_at)
        row.reasons = [reason.model_dump(mode="json") for reason in reasons]
        row.place, row.placed_at = place, now
        row.because, row.shares = pick.because or "", list(pick.counts_towards)
        placed.append(row)
    return placed


def _is_ours(question: Question) -> bool:
    """Opened by the order, and nothing else has since given a reason to ask it."""
    pressed = question.priority or question.required or question.tags or question.note
    return question.purpose in OWN_PURPOSES and not pressed


def _asks(actor: Actor, rows: Sequence[Priority]) -> list[Ask]:
    files = CaseFiles(actor, {row.record_id for row in rows})
    return [
        files.ask(
            row.case_key, purpose=Purpose.CHANCE if row.because == Share.AUDIT else Purpose.LIKELY
        )
        for row in rows
    ]


@action
def _ask_and_withdraw(actor: Actor, asks: Sequence[Ask], placed: Collection[Case]) -> None:
    ours = Question.objects.filter(
        project=actor.project, state=Question.State.OPEN, purpose__in=OWN_PURPOSES
    )
    dropped = [
        question for question in ours if question.case_key not in placed and _is_ours(question)
    ]
    record_ids = {ask.record.pk for ask in asks} | {question.record_id for question in dropped}
    if not record_ids:
        return
    locks.take_records(actor.project_id, record_ids)
    # Read again under the locks: a case may have been decided, asked or offered meanwhile.
    gold, questions = gold_by_case(record_ids), open_by_case(record_ids)
    asking.open_questions(
        actor, [a for a in asks if a.case not in gold and a.case not in questions]
    )
    untouched = Slot.objects.filter(question__in=dropped, lease_until=None, started=False)
    slots = untouched.select_related("question")
    asking.withdraw(actor, [slot.question for slot in slots if _is_ours(slot.question)])
