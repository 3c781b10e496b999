import datetime
from decimal import Decimal
from typing import Self

from ninja import Query
from pydantic import BaseModel, Field

from metis_review.accounts.actor import Actor
from metis_review.api.routes.bodies import Given
from metis_review.api.routes.gate import Call, Routes
from metis_review.api.routes.paging import Page, Paging
from metis_review.rules.authority import Action
from metis_review.runs.access import access_candidate, access_judge, access_run, project_runs
from metis_review.runs.actions import running
from metis_review.runs.models import Candidate, Run
from metis_review.runs.walls import as_seen_by

route = Routes("Runs")


class NewRun(Given):
    candidate: str = Field(max_length=100)
    judges: list[str] = Field([], max_length=20, description="These then rate its answers.")
    variants: bool = Field(False, description="Cover synthetic records too.")
    repeats: int = 1
    budget: Decimal | None = Field(None, description="US dollars. A run that spends it is held.")


class RunState(BaseModel):
    id: int
    candidate: str
    judge: str | None = Field(description="Set where a judge rates the candidate's answers.")
    state: Run.State
    held_because: str
    done: int
    total: int
    counted: bool = Field(description="False until the worker has set a large run's total.")
    spent: float = Field(description="US dollars.")
    budget: float
    created_at: datetime.datetime
    ended_at: datetime.datetime | None

    @classmethod
    def of(cls, actor: Actor, run: Run) -> Self:
        run = as_seen_by(actor, run)
        names = {"candidate": run.candidate.name, "judge": run.judge and run.judge.name}
        return cls.model_validate({name: getattr(run, name) for name in cls.model_fields} | names)


class Version(BaseModel):
    name: str
    backend: str
    digest: str


@route("GET", "candidates", Action.READ_RESULTS, summary="List the candidates", gives=Page[Version])
def read_candidates(request: Call, asked: Query[Paging]) -> Page[Version]:
    return asked.page(
        Candidate.objects.filter(project=request.auth.project),
        lambda each: Version(name=each.name, backend=each.backend, digest=each.config_digest),
    )


@route("POST", "runs", Action.RUN, summary="Start a run", gives=RunState)
def start_run(request: Call, body: NewRun) -> RunState:
    """Puts to the candidate each case that it has not answered, so no answer is paid for twice.

    Sent again before the run ends, it gives the same run, and resumes it if it is held.
    """
    caller = request.auth
    run = running.start_run(
        caller,
        access_candidate(caller.holder, body.candidate),
        judges=[access_judge(caller.holder, name) for name in body.judges],
        variants=body.variants,
        repeats=body.repeats,
        budget=body.budget,
    )
    return RunState.of(caller, run)


@route("GET", "runs", Action.READ_RESULTS, summary="List runs", gives=Page[RunState])
def read_runs(request: Call, asked: Query[Paging]) -> Page[RunState]:
    return asked.page(project_runs(request.auth), lambda run: RunState.of(request.auth, run))


@route(
    "GET", "runs/{run_id}", Action.READ_RESULTS, Action.RUN, summary="Follow a run", gives=RunState
)
def read_run(request: Call, run_id: int) -> RunState:
    """Done means that each case was tried. The outputs say which attempts gave an answer."""
    return RunState.of(request.auth, access_run(request.auth.holder, run_id))


@route("POST", "runs/{run_id}/cancel", Action.RUN, summary="Cancel a run", gives=RunState)
def cancel_run(request: Call, run_id: int) -> RunState:
    """Calls under way are finished and stored, and no more are made."""
    running.cancel_run(request.auth, access_run(request.auth.holder, run_id))
    return read_run(request, run_id)
