import datetime
from typing import Literal

from pydantic import BaseModel, Field

from metis_review.admission.queries import reserves
from metis_review.api.routes.gate import Call, Routes
from metis_review.releases.actions.planning import ask_evaluator
from metis_review.releases.checking import ReleaseCheck, check_of, gates_of
from metis_review.releases.claims import caveats
from metis_review.releases.models import Evidence, Incumbency
from metis_review.releases.queries import incumbencies
from metis_review.rules.authority import Action
from metis_review.rules.gates import Result, verdict
from metis_review.runs.access import access_candidate

route = Routes("Releases")


class Gate(BaseModel, from_attributes=True):
    name: str
    result: Result
    reason: str
    next_step: str


class Checked(BaseModel):
    ready: bool = Field(description="False while the worker runs the suite. Ask again shortly.")
    verdict: Result
    gates: list[Gate]
    caveats: list[str] = Field(description="What to know before relying on the verdict.")


class InUse(BaseModel):
    candidate: str
    digest: str
    state: Literal["released", "revoked", "never admitted"]
    since: datetime.datetime


class Standing(BaseModel):
    in_use: InUse | None
    plan: int | None = Field(description="The number of the plan in force, if one is.")
    attempts_left: int
    error_budget_left: float | None


@route("GET", "release/check", Action.READ_RESULTS, summary="Check a release", gives=Checked)
def check_release(request: Call, candidate: str, development: bool = False) -> Checked:
    """The five gates. With `development`, the first two, which are not a release."""
    version = access_candidate(request.auth, candidate)
    check = check_of(request.auth, version, development=development)
    if check and check.regression is None:
        ask_evaluator(request.auth, Evidence.Kind.REGRESSION, version, check.incumbent)
    gates = gates_of(check)
    return Checked(
        ready=check is None or check.regression is not None,
        verdict=verdict(gates),
        gates=[Gate.model_validate(gate) for gate in gates],
        caveats=caveats(check) if isinstance(check, ReleaseCheck) else [],
    )


@route("GET", "release", Action.READ_RESULTS, summary="Read the release status", gives=Standing)
def read_release(request: Call) -> Standing:
    """Which version should be in use, and what is left to spend on the next."""
    left = reserves(request.auth)
    return Standing(
        in_use=_in_use(incumbencies(request.auth).first()),
        plan=left.plan.number if left.plan and not left.plan.has_lapsed else None,
        attempts_left=left.attempts_left,
        error_budget_left=left.budget.left if left.budget else None,
    )


def _in_use(row: Incumbency | None) -> InUse | None:
    if row is None or row.candidate is None:
        return None
    return InUse(
        candidate=row.candidate.name,
        digest=row.candidate.config_digest,
        state="revoked" if row.is_revoked else "released" if row.manifest else "never admitted",
        since=row.created_at,
    )
