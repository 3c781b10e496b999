"""One pass of a trial on the worker: it goes as far as people's answers allow."""

from collections.abc import Collection, Iterator
from typing import Any

from more_itertools import map_reduce

from metis_review.accounts.actor import Actor
from metis_review.accounts.models import Membership
from metis_review.audits.actions import labelling
from metis_review.audits.models import DrawnCase
from metis_review.database import locks
from metis_review.errors import BadInputError
from metis_review.ledger.recording import action, record
from metis_review.reviews.models import UNTIL_THE_TRIAL_ENDS, Question, Recusal, Slot
from metis_review.reviews.routing import ABOVE_ALL_RANKS
from metis_review.stats import drawing
from metis_review.trials import queries
from metis_review.trials.actions import abandon_trial
from metis_review.trials.asking import collect_answers, supply, take_back
from metis_review.trials.assigning import assign
from metis_review.trials.models import Assignment, Progress, Stage, Trial, TrialCase, TrialResult
from metis_review.trials.protocol import JUDGES_ALONE
from metis_review.trials.scoring import score
from metis_review.workflows.settling import advance


def conduct(actor: Actor, labelling_id: int) -> None:
    """Safe to run at any time: each step checks the stage again under the lock."""
    trial = queries.project_trials(actor).get(labelling_id=labelling_id)
    if trial.progress.stage == Stage.ASSIGNING:
        try:
            _begin_review(actor, trial, *assign(actor, trial))
        except BadInputError as error:
            abandon_trial(actor, trial, str(error))
    reviewing = (arm for arm in trial.protocol.arms if arm != JUDGES_ALONE)
    busy = [arm for arm in reviewing if supply(actor, trial, arm)]
    _move_on(actor, trial, review_is_over=not busy)


@action
def _begin_review(
    actor: Actor, trial: Trial, assignment: Assignment, cases: list[TrialCase]
) -> None:
    progress = queries.locked_progress(trial)
    if progress.stage == Stage.ASSIGNING:
        assignment.save()
        TrialCase.objects.bulk_create(cases, batch_size=1000)
        _recuse(trial, {case.matter_id for case in cases})
        progress.stage = Stage.REVIEWING
        progress.save()
        record(actor, "trial.assigned", trial, [assignment], cases=len(cases))


def _recuse(trial: Trial, matter_ids: Collection[int]) -> None:
    """The panel must stay blind to them. An arm's reviewers still answer what is required."""
    recusals = (
        Recusal(
            project_id=trial.project_id,
            matter_id=matter_id,
            person_id=person,
            below_rank=ABOVE_ALL_RANKS if person in trial.protocol.panel else Slot.REQUIRED,
        )
        for person in trial.protocol.people
        for matter_id in matter_ids
    )
    Recusal.objects.bulk_create(recusals, batch_size=1000)


def _discharge(trial: Trial, *, but_for: Collection[int] = ()) -> None:
    people = [person for person in trial.protocol.people if person not in but_for]
    Membership.objects.filter(project=trial.project, user__in=people).update(in_trial=False)
    Recusal.objects.filter(project=trial.project, person__in=people).delete()


@action
def _move_on(actor: Actor, trial: Trial, *, review_is_over: bool) -> None:
    progress = queries.locked_progress(trial)
    if progress.has_ended:
        return
    is_cut_short = progress.stage in progress.cut_short
    if progress.abandoned_because:
        _end_review(actor, trial)
        _end(actor, trial, progress, Stage.ABANDONED)
    elif progress.stage == Stage.REVIEWING and (review_is_over or is_cut_short):
        _end_review(actor, trial)
        labelling.add_cases(actor, trial.labelling, _draw(trial))
        progress.stage = Stage.AUDITING
        record(actor, "trial.sample_drawn", trial, [], cases=trial.labelling.cases.count())
    elif progress.stage == Stage.AUDITING and (is_cut_short or _is_labelled(trial)):
        content = score(trial, progress).model_dump(mode="json")
        result = TrialResult.objects.create(trial=trial, content=content)
        _end(actor, trial, progress, Stage.DONE)
        record(actor, "trial.concluded", trial, [result])
    progress.save()


def _end_review(actor: Actor, trial: Trial) -> None:
    take_back(actor, queries.unanswered(trial))
    collect_answers(actor, queries.unanswered(trial))
    _discharge(trial, but_for=trial.protocol.panel)


def _draw(trial: Trial) -> Iterator[dict[str, Any]]:
    """From each arm, as many flagged cases as others. The panel meets them in order of record."""
    drawn = []
    for number, arm in enumerate(trial.protocol.arms):
        strata = map_reduce(queries.cases_of(trial, arm), _stratum)
        sizes = {name: len(cases) for name, cases in strata.items()}
        size = min(trial.protocol.drawn, sum(sizes.values()))
        picks = drawing.draw(sizes, size, trial.seed + number + 1, evenly=True)
        drawn += [(strata[pick.stratum][pick.position], pick) for pick in picks]
    for case, pick in sorted(drawn, key=lambda each: each[0].case_key):
        where = {"record_id": case.record_id, "matter_id": case.matter_id, "field": case.field}
        yield where | {"stratum": pick.stratum, "probability": pick.probability}


def _stratum(case: TrialCase) -> str:
    return "flagged" if case.clues.signals or case.judgment else "unflagged"


def _is_labelled(trial: Trial) -> bool:
    return not trial.labelling.cases.filter(state=DrawnCase.State.OPEN).exists()


def _end(actor: Actor, trial: Trial, progress: Progress, stage: Stage) -> None:
    """No answer is wasted: each now takes its ordinary course, to gold or a second opinion."""
    progress.stage = stage
    labelling.set_closed(trial.labelling, closed=True)
    labelling.keep_as_gold(actor, trial.labelling, f"The panel's blind answers in trial {trial.pk}")
    _discharge(trial)
    answered = trial.cases.filter(judgment__isnull=False)
    locks.take_records(actor.project_id, set(answered.values_list("record_id", flat=True)))
    held = Question.objects.filter(
        pk__in=answered.values("question"), waits_because=UNTIL_THE_TRIAL_ENDS
    )
    for question in held.order_by("id"):
        question.waits_because, question.priority = "", 0
        question.save(update_fields=["waits_because", "priority"])
        advance(actor, question)
