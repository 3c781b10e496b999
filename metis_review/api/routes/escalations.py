from ninja import Query
from pydantic import BaseModel, Field

from metis_review.api.routes.bodies import Given
from metis_review.api.routes.gate import Call, Routes
from metis_review.api.routes.paging import Page, Paging
from metis_review.escalations.access import in_sight
from metis_review.escalations.actions import directing
from metis_review.escalations.exports import Summary, summary
from metis_review.escalations.queries import latest_inquiries
from metis_review.rules.authority import Action
from metis_review.runs.access import access_candidate
from pipeline.tags import Severity

route = Routes("Escalations")


class NewIncident(Given):
    record: str = Field(max_length=300)
    field: str = Field(max_length=100)
    candidate: str = Field(max_length=100)
    tag: str = Field(max_length=100, description="A failure tag, such as missingness.")
    description: str = Field(max_length=10_000, description="What happened.")
    severity: Severity = Field(Severity.LOW, description="Never less than the tag's own.")
    answer: str = Field("", max_length=10_000, description="What the agent said at the time.")


class Reported(BaseModel):
    id: int
    escalation: int
    severity: Severity


@route("GET", "escalations", Action.READ_RESULTS, summary="List escalations", gives=Page[Summary])
def read_escalations(request: Call, asked: Query[Paging]) -> Page[Summary]:
    """One for each tag on each field that has been in doubt."""
    caller = request.auth
    rows = in_sight(caller, latest_inquiries(caller.project_id))
    return asked.page(rows, lambda each: summary(caller, each))


@route("POST", "incidents", Action.ASK, summary="Report an incident", gives=Reported)
def report_incident(request: Call, body: NewIncident) -> Reported:
    """A failure that was seen on a real record. Sent twice, it is one incident."""
    caller = request.auth
    incident = directing.report_incident(
        caller,
        body.record,
        body.field,
        access_candidate(caller.holder, body.candidate),
        body.tag,
        body.description,
        severity=body.severity,
        answer=body.answer,
    )
    escalation = incident.inquiry.escalation_id
    return Reported(id=incident.pk, escalation=escalation, severity=Severity(incident.severity))
