from typing import Self

from ninja import Query
from pydantic import BaseModel, Field

from metis_review.api.routes.gate import Call, Given, Routes
from metis_review.api.routes.paging import Page, Paging
from metis_review.escalations.actions import directing
from metis_review.escalations.models import Inquiry
from metis_review.escalations.queries import latest_inquiries
from metis_review.records.queries import RecordsByKey
from metis_review.rules.authority import Action
from metis_review.runs.access import access_candidate
from pipeline.tags import Severity

route = Routes("Escalations")


class Mechanism(BaseModel):
    id: int
    field: str
    tag: str
    candidate: str = Field(description="The newest on which it was raised.")
    scope: str = Field(description="E0 to E3.")
    state: str
    hold: str | None
    severity: Severity

    @classmethod
    def of(cls, inquiry: Inquiry) -> Self:
        return cls(
            id=inquiry.escalation_id,
            field=inquiry.escalation.field,
            tag=inquiry.escalation.tag,
            candidate=inquiry.candidate.name,
            scope=inquiry.state.scope.name,
            state=inquiry.stage,
            hold=inquiry.hold or None,
            severity=Severity(inquiry.severity),
        )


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


@route("GET", "escalations", Action.READ_RESULTS, summary="List escalations", gives=Page[Mechanism])
def read_escalations(request: Call, asked: Query[Paging]) -> Page[Mechanism]:
    """One for each tag on each field that has been in doubt."""
    return asked.page(latest_inquiries(request.auth.project_id), Mechanism.of)


@route("POST", "incidents", Action.ASK, summary="Report an incident", gives=Reported)
def report_incident(request: Call, body: NewIncident) -> Reported:
    """A failure that was seen on a real record. Sent twice, it is one incident."""
    caller = request.auth
    incident = directing.report_incident(
        caller,
        RecordsByKey(caller, [body.record])[body.record],
        body.field,
        access_candidate(caller.holder, body.candidate),
        body.tag,
        body.description,
        severity=body.severity,
        answer=body.answer,
    )
    escalation = incident.inquiry.escalation_id
    return Reported(id=incident.pk, escalation=escalation, severity=Severity(incident.severity))
