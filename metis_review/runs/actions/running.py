from collections.abc import Sequence

from django.db.models import F, Max
from django.utils import timezone

from metis_review.accounts.actor import Actor
from metis_review.database import locks
from metis_review.errors import BadInputError
from metis_review.ledger.recording import action, record
from metis_review.records.models import Record
from metis_review.records.queries import project_records
from metis_review.rubrics.queries import current_rubric
from metis_review.rules.authority import Action
from metis_review.runs.models import NOT_EXECUTED, Attempt, Candidate, Run
from metis_review.work.actions import owe
from pipeline.contracts import Answer


@action
def start_run(actor: Actor, candidate: Candidate, *, variants: bool = False) -> Run:
    """Runs the cases that the candidate has not yet answered. Asked twice, it gives one run."""
    actor.require(Action.RUN)
    if candidate.settings is None:
        raise BadInputError(
            f"“{candidate.name}” has no config, so it cannot be run here. Import its outputs."
        )
    check_destination(actor, candidate.settings.destination)
    locks.take(locks.Lock.SETTINGS, actor.project_id)
    if running := candidate.runs.filter(state=Run.State.RUNNING).first():
        return running
    records = project_records(Actor.system(actor.project), variants=variants)
    last = records.aggregate(last=Max("id"))["last"]
    if last is None:
        raise BadInputError("This project has no records to run. Import some first.")
    records = records.filter(pk__lte=last)
    version = current_rubric(actor)
    executed = Attempt.objects.filter(candidate=candidate, record__in=records)
    answered = executed.exclude(outcome__in=NOT_EXECUTED).values("record", "field").distinct()
    run = Run.objects.create(
        project=actor.project,
        candidate=candidate,
        rubric=version,
        variants=variants,
        total=records.count() * len(version.rubric.fields) - answered.count(),
        last_record_id=last,
    )
    owe(actor.project_id, "run", background=True, run_id=run.pk)
    record(actor, "run.started", run, candidate=candidate.pk, cases=run.total)
    return run


def check_destination(actor: Actor, destination: str | None) -> None:
    allowed = {address.rstrip("/") for address in actor.policy.allowed_destinations}
    if destination is not None and destination.rstrip("/") not in allowed:
        raise BadInputError(
            f"Records may not be sent to {destination}. The project's admin can allow that "
            "address under Settings, Policy."
        )


@action
def store_answers(actor: Actor, run: Run, subject: Record, answers: Sequence[Answer]) -> None:
    """All of one record's answers, or none: that is what makes a run safe to resume."""
    earlier = Attempt.objects.filter(candidate_id=run.candidate_id, record=subject)
    repeats = dict(earlier.values_list("field").annotate(last=Max("repeat")))
    attempts = Attempt.objects.bulk_create(
        Attempt(
            **subject.case(answer.field),
            **Attempt.columns(answer),
            candidate_id=run.candidate_id,
            run=run,
            repeat=repeats.get(answer.field, 0) + 1,
        )
        for answer in answers
    )
    Run.objects.filter(pk=run.pk).update(done=F("done") + len(attempts))
    owe(actor.project_id, "examine", record_ids=[subject.pk])
    record(actor, "attempts.stored", run, attempts, record=subject.pk)


@action
def continue_run(actor: Actor, run: Run, reached_record_id: int) -> None:
    """Hands the rest to a new job, so that short jobs get their turn."""
    # A job that is delivered twice finds the mark moved, and does not start a second chain.
    unmoved = Run.objects.filter(pk=run.pk, reached_record_id=run.reached_record_id)
    if unmoved.filter(state=Run.State.RUNNING).update(reached_record_id=reached_record_id):
        owe(actor.project_id, "run", background=True, run_id=run.pk)


@action
def end_run(actor: Actor, run: Run, state: Run.State, held_because: str = "") -> None:
    actor.require(Action.RUN)
    running = Run.objects.filter(pk=run.pk, state=Run.State.RUNNING)
    if running.update(state=state, held_because=held_because, ended_at=timezone.now()):
        record(actor, f"run.{state}", run)
