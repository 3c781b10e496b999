"""The worker's side of a run. Models are called here, outside any transaction."""

import time
from collections.abc import Iterator

from metis_review.accounts.actor import Actor
from metis_review.errors import BadInputError
from metis_review.home import Home
from metis_review.records.models import Record
from metis_review.records.queries import project_records
from metis_review.runs.actions import running
from metis_review.runs.models import NOT_EXECUTED, Attempt, Run
from pipeline.candidates import open_agent
from pipeline.environment import Environment
from pipeline.errors import UnavailableError
from pipeline.rubric import Field

SECONDS_PER_JOB = 5
RECORDS_PER_QUERY = 50


def advance_run(actor: Actor, run_id: int) -> None:
    run = Run.objects.select_related("candidate", "rubric").get(pk=run_id)
    config = run.candidate.settings
    if run.state != Run.State.RUNNING or config is None:
        return
    try:
        running.check_destination(actor, config.destination)
        agent = open_agent(config, Environment(models=Home.current().cache / "models"))
        deadline = time.monotonic() + SECONDS_PER_JOB
        for record, fields in _unanswered(actor, run):
            if fields:
                answers = agent.answer(run.rubric.rubric, record.document(), fields)
                running.store_answers(actor, run, record, answers)
            if time.monotonic() > deadline:
                running.continue_run(actor, run, record.pk)
                return
    except (UnavailableError, BadInputError) as error:
        running.end_run(actor, run, Run.State.HELD, str(error))
    else:
        running.end_run(actor, run, Run.State.DONE)


def _unanswered(actor: Actor, run: Run) -> Iterator[tuple[Record, list[Field]]]:
    records = project_records(actor, variants=run.variants).select_related("matter")
    records = records.filter(pk__lte=run.last_record_id).order_by("id")
    reached = run.reached_record_id
    while page := list(records.filter(pk__gt=reached)[:RECORDS_PER_QUERY]):
        attempts = Attempt.objects.filter(candidate=run.candidate, record__in=page)
        made = attempts.values_list("record_id", "field", "outcome", "run_id")
        done = {(r, f) for r, f, outcome, by in made if by == run.pk or outcome not in NOT_EXECUTED}
        for record in page:
            yield record, [f for f in run.rubric.rubric.fields if (record.pk, f.id) not in done]
        reached = page[-1].pk
