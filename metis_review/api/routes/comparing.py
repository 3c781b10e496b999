import datetime
from typing import Any, Literal

from pydantic import BaseModel, Field

from metis_review.api.routes.gate import Call, Routes
from metis_review.reports.figures import Report, figures
from metis_review.rules.authority import Action
from metis_review.runs.access import access_candidate

route = Routes("Results")


class Compared(BaseModel):
    ready: bool = Field(description="False while the worker counts. Ask again in a few seconds.")
    as_of: datetime.datetime | None = Field(
        None, description="Set if the project has changed since."
    )
    failed: bool = Field(False, description="The worker gave up counting.")
    fields: dict[str, dict[str, Any]] = Field(
        {},
        description="By field: n, fixed, broke, mcnemar_p and more, as `metis compare` has them.",
    )
    warnings: list[str] = []


@route("GET", "compare", Action.READ_RESULTS, summary="Compare two candidates", gives=Compared)
def compare(
    request: Call, incumbent: str, candidate: str, against: Literal["gold", "model"] = "gold"
) -> Compared:
    """What the candidate fixed and broke. It names no case."""
    ids = (access_candidate(request.auth, name).pk for name in (incumbent, candidate))
    counted = figures(request.auth, Report.COMPARISON, *ids, int(against == "gold"))
    compared = Compared(ready=counted.ready, as_of=counted.as_of, failed=counted.failed)
    if found := counted.value:
        compared.fields = {each.id: each.as_json() for each in found.scored}
        compared.warnings = found.red_flags + found.cautions
    return compared
