"""Keeps each arm's reviewers supplied with that arm's next questions."""

import time
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from django.db.models import Exists, OuterRef, Q, QuerySet, Sum
from django.db.models.functions import Now

from metis_review.accounts.actor import Actor
from metis_review.database import locks
from metis_review.gold.models import GoldVersion
from metis_review.ledger.recording import action
from metis_review.records.importing import owe_examination
from metis_review.records.models import Wall
from metis_review.reviews.actions import asking
from metis_review.reviews.models import (
    UNTIL_THE_TRIAL_ENDS,
    Judgment,
    Postponement,
    Purpose,
    Question,
    Slot,
)
from metis_review.reviews.models import Stage as JudgmentStage
from metis_review.rubrics.queries import field_names
from metis_review.rules.lessons import Lesson
from metis_review.rules.ordering import Pick
from metis_review.rules.shares import Share
from metis_review.study.arms import ARMS, NOW, Controller, Given
from metis_review.study.results import ABLATIONS
from metis_review.trials import queries
from metis_review.trials.models import Stage, Trial, TrialCase
from metis_review.trials.protocol import QUEUE, Unit
from metis_review.workflows.asking import open_by_case
from metis_review.workflows.case_files import Case, CaseFiles
from metis_review.workflows.reordering import lessons_up_to
from pipeline.tags import Severity

AHEAD = 3  # for each reviewer: enough that none waits for the worker, few so that the queue learns
# Far above any lead that the live queue gives, so that its order never moves an arm's.
FIRST_PRIORITY = Slot.STARTED // 2


@action
def supply(actor: Actor, trial: Trial, arm: str) -> bool:
    """Says whether the arm has more to do."""
    progress, protocol = queries.locked_progress(trial), trial.protocol
    if progress.stage != Stage.REVIEWING:
        return False
    asked = queries.unanswered(trial).filter(arm=arm)
    collect_answers(actor, asked)
    left = protocol.budget - queries.spent_by(trial, arm).measured_in(protocol.unit)
    if left <= 0:
        locked = Judgment.objects.filter(question=OuterRef("question"))
        take_back(actor, asked.exclude(Exists(locked)))
        return asked.exists()
    turns = _turns(actor, protocol.reviewers[arm], asked)
    if protocol.unit == Unit.QUESTIONS:
        turns = turns[: int(left) - asked.count()]
    if not turns:
        return True
    cases, began = queries.cases_of(trial, arm), time.perf_counter()
    closed = _not_to_be_asked(actor, cases)
    picks = list(islice(_next_in_order(actor, trial, cases, closed), len(turns)))
    seconds = progress.compute_seconds.get(arm, 0) + time.perf_counter() - began
    progress.compute_seconds[arm] = seconds
    progress.save()
    _ask(actor, trial, cases, list(zip(picks, turns, strict=False)))
    return bool(picks) or asked.exists()


@action
def collect_answers(actor: Actor, asked: QuerySet[TrialCase]) -> None:
    """A question that left the queue with no answer, as its reviewer did, may be asked again."""
    gone = list(asked.exclude(Exists(Slot.objects.filter(question=OuterRef("question")))))
    for case in gone:
        judgments = Judgment.objects.filter(question=case.question_id).order_by("id")
        case.judgment = judgments.filter(stage=JudgmentStage.FINAL).first()
        case.seconds += (
            judgments.aggregate(all=Sum("active_seconds", default=0))["all"] if case.judgment else 0
        )
    TrialCase.objects.bulk_update(gone, ["judgment", "seconds"])
    take_back(actor, asked.filter(pk__in=[case.pk for case in gone]))


@action
def take_back(actor: Actor, asked: QuerySet[TrialCase]) -> None:
    """The cases return to the ordinary queue, but for any that is answered at this moment."""
    if record_ids := set(asked.values_list("record_id", flat=True)):
        locks.take_records(actor.project_id, record_ids)
        finals = Judgment.objects.filter(question=OuterRef("question"), stage=JudgmentStage.FINAL)
        dropped = asked.exclude(Exists(finals))
        still_open = Question.objects.filter(state=Question.State.OPEN)
        asking.withdraw(actor, still_open.filter(pk__in=dropped.values("question")))
        dropped.update(question=None, shares=[])
        owe_examination(actor, record_ids)


def _turns(actor: Actor, reviewers: Collection[int], asked: QuerySet[TrialCase]) -> list[int]:
    """A reviewer for each question that is wanted, whoever has the fewest first."""
    postponed = Postponement.objects.filter(question=OuterRef("question"), until__gt=Now())
    slots = Slot.objects.filter(~Exists(postponed), question__in=asked.values("question"))
    have = Counter(slots.values_list("reserved_for", flat=True))
    able = [m.user_id for m in queries.able_to_serve(actor) if m.user_id in reviewers]
    return [person for count in range(AHEAD) for person in able if have[person] <= count]


def _not_to_be_asked(actor: Actor, cases: Sequence[TrialCase]) -> set[int]:
    """The places of those already asked or decided, or that the ordinary queue or a wall claims."""
    record_ids, fields = {case.record_id for case in cases}, field_names(actor)
    decided = GoldVersion.objects.filter(record_id__in=record_ids).values_list("record", "field")
    claimed = _claimed(record_ids).union(decided)
    walls = Wall.objects.filter(member__project=actor.project, member__in_trial=True)
    walled = set(walls.values_list("matter_id", flat=True))
    return {
        place
        for place, case in enumerate(cases)
        if case.question_id
        or case.case_key in claimed
        or case.matter_id in walled
        or case.field not in fields
    }


def _claimed(record_ids: Collection[int]) -> set[Case]:
    """A trial never takes over a question that is required, critical or in someone's hands."""
    in_hand = Slot.objects.filter(
        Q(started=True) | Q(holder__isnull=False, lease_until__gte=Now()), question=OuterRef("pk")
    )
    claimed = Question.objects.filter(
        Exists(in_hand)
        | Q(due_at__isnull=False)
        | Q(severity=Severity.CRITICAL)
        | ~Q(purpose__in=(Purpose.SIGNAL, Purpose.LIKELY, Purpose.CHANCE)),
        record_id__in=record_ids,
        state=Question.State.OPEN,
    )
    return set(claimed.values_list("record_id", "field"))


def _next_in_order(
    actor: Actor, trial: Trial, cases: Sequence[TrialCase], closed: Collection[int]
) -> Iterator[Pick]:
    """By the replay's own policies, from earlier history and this arm's answers alone."""

    def review(place: int) -> Lesson:
        case = cases[place]
        return Lesson(case.clues, case.matter_id, case.error_by(case.said), NOW)

    arm, clues = cases[0].arm, [case.clues for case in cases]
    given = Given(clues, review, (), len(cases), trial.seed, trial.policy.policy)
    if arm not in (QUEUE, *ABLATIONS):
        return (Pick(place, None, ()) for place in ARMS[arm](given) if place not in closed)
    history, _ = lessons_up_to(actor, trial.last_gold_id)
    given = replace(given, history=[replace(each, at=NOW) for each in history])
    queue = Controller(given, **ABLATIONS.get(arm, {}))
    queue.pass_over(closed)
    queue.learn_from(place for place, case in enumerate(cases) if case.said)
    for case in cases:
        if case.question_id:
            queue.budget.spend(map(Share, case.shares))
    return queue.take()


def _ask(
    actor: Actor, trial: Trial, cases: Sequence[TrialCase], turns: Sequence[tuple[Pick, int]]
) -> None:
    record_ids = {cases[pick.case].record_id for pick, _ in turns}
    files = CaseFiles(actor, record_ids)
    locks.take_records(actor.project_id, record_ids)
    # Read again under the locks: someone may have been offered one meanwhile.
    claimed, already = _claimed(record_ids), open_by_case(record_ids)
    waiting = Question.objects.filter(pk__in=queries.unanswered(trial).values("question"))
    last = min(waiting.values_list("priority", flat=True), default=FIRST_PRIORITY)
    for later, (pick, reviewer) in enumerate(turns, 1):
        case = cases[pick.case]
        if case.case_key in claimed:
            continue
        ask = files.ask(
            case.case_key, purpose=Purpose.TRIAL, priority=last - later, reviewers=[reviewer]
        )
        if earlier := already.get(case.case_key):
            ask = replace(ask, severity=Severity(earlier.severity), tags=earlier.tags)
            asking.withdraw(actor, [earlier])
        (case.question,) = asking.open_questions(actor, [ask])
        Question.objects.filter(pk=case.question.pk).update(waits_because=UNTIL_THE_TRIAL_ENDS)
        case.shares = list(pick.counts_towards)
        case.save(update_fields=["question", "shares"])
