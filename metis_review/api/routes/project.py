import datetime
from typing import Any

from pydantic import BaseModel, Field

from metis_review.api.routes.gate import Call, Routes
from metis_review.reports.status import status
from metis_review.rubrics.queries import current_rubric
from metis_review.rules.authority import Action
from metis_review.workflows.rewording import readable_rubric

route = Routes("The project")


class Identity(BaseModel):
    project: str
    user: str
    token: str = Field(description="Its name.")
    scopes: list[str] = Field(description="Those that its owner's authority still covers.")
    expires_at: datetime.datetime
    blind: bool = Field(description="Its owner judges, so answers closed to them are left out.")


class Hold(BaseModel):
    cause: str
    what: str
    remedy: str
    who: Any = Field(description="Who can lift it.")


class Status(BaseModel):
    records: int
    matters: int
    cases: int
    signals: int
    open_questions: int
    decisions: int
    gold: int
    holds: int
    hold_details: list[Hold]


class RubricInForce(BaseModel):
    version: int
    rubric: dict[str, Any] = Field(description="As a rubric file holds it.")


@route("GET", "me", summary="Check a token", gives=Identity)
def read_identity(request: Call) -> Identity:
    caller, token = request.auth, request.auth.token
    return Identity(
        project=caller.project.slug,
        user=token.member.user.username,
        token=token.name,
        scopes=sorted(caller.actions),
        expires_at=token.expires_at,
        blind=caller.judges,
    )


@route("GET", "rubric", summary="Read the rubric", gives=RubricInForce)
def read_rubric(request: Call) -> RubricInForce:
    """The fields and labels that outputs, ratings and labels must name."""
    version = current_rubric(request.auth)
    rubric = readable_rubric(request.auth, version.rubric)
    return RubricInForce(version=version.number, rubric=rubric.model_dump(mode="json"))


@route("GET", "status", Action.READ_RESULTS, summary="Read the status", gives=Status)
def read_status(request: Call, variants: bool = False) -> Status:
    """Counts of what is not sealed, and what is blocked on whom."""
    return Status.model_validate(status(request.auth, variants=variants))
