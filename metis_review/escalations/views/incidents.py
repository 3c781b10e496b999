from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from metis_review.accounts.actor import Actor
from metis_review.escalations.actions.directing import report_incident
from metis_review.escalations.forms import IncidentForm
from metis_review.escalations.views.listing import versions
from metis_review.pages.forms import errors_on
from metis_review.pages.gate import page, url_for
from metis_review.rubrics.queries import field_names
from metis_review.rules.authority import Action
from metis_review.runs.access import access_candidate
from pipeline.tags import Severity


@page(Action.ASK, methods=("GET", "POST"))
def report(request: HttpRequest, actor: Actor) -> HttpResponse:
    form = IncidentForm(request.POST or None, initial={"tag": "unclassified"} | request.GET.dict())
    form.offer("field", [("", "Choose…"), *field_names(actor).items()])
    form.offer("candidate", [("", "Choose…"), *versions(actor)])
    form.offer("tag", [(tag.name, tag.explained) for tag in actor.policy.tags.values()])
    if form.is_valid():
        with errors_on(form):
            given = form.cleaned_data
            incident = report_incident(
                actor,
                given["record"],
                given["field"],
                access_candidate(actor, given["candidate"]),
                given["tag"],
                given["description"],
                severity=Severity(given["severity"]),
                answer=given["answer"],
            )
            messages.success(request, "The incident is on record, and its escalation has started.")
            return redirect(url_for(actor, "escalation", incident.inquiry_id))
    return render(request, "escalations/incident.html", {"form": form})
