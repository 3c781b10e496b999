"""The steps of the guided set-up that follow the first records."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from metis_review.accounts.actor import Actor
from metis_review.accounts.queries import open_invitations
from metis_review.errors import BadInputError
from metis_review.intake.first_run import MOST_RECORDS, first_records, offers, start_first_run
from metis_review.pages.gate import page, url_for
from metis_review.records.access import access_record
from metis_review.reports.team_check import team_findings
from metis_review.reviews.models import Lane
from metis_review.reviews.queries import count_waiting, open_questions
from metis_review.rubrics.queries import field_names
from metis_review.rules.authority import Action
from metis_review.runs.access import project_runs
from metis_review.runs.walls import as_seen_by
from metis_review.work.queries import outstanding
from metis_review.workflows.asking import request_review


@page(Action.MANAGE_PEOPLE)
def team(request: HttpRequest, actor: Actor) -> HttpResponse:
    findings = team_findings(actor)
    context = {
        "findings": findings,
        "has_gaps": any(finding.gaps for finding in findings),
        "field_names": field_names(actor),
        "invitations": open_invitations(actor.project),
    }
    return render(request, "intake/team.html", context)


@page(Action.RUN, methods=("GET", "POST"))
def run(request: HttpRequest, actor: Actor) -> HttpResponse:
    record_ids = first_records(actor)
    offered = offers(actor, record_ids) if record_ids else []
    if request.method == "POST":
        name = request.POST.get("candidate")
        if not (chosen := next((one for one in offered if one.candidate.name == name), None)):
            raise BadInputError("Choose who answers.")
        if chosen.needs_consent and chosen.destination not in request.POST.getlist("consent"):
            raise BadInputError(f"First allow records to be sent to {chosen.destination}.")
        start_first_run(actor, chosen, record_ids)
        return redirect(url_for(actor, "setup_question"))
    context = {
        "offers": offered,
        "records": len(record_ids),
        "is_sample": len(record_ids) == MOST_RECORDS,
        "fields": len(field_names(actor)),
    }
    return render(request, "intake/run.html", context)


@page(Action.RUN, methods=("GET", "POST"))
def question(request: HttpRequest, actor: Actor) -> HttpResponse:
    """A run may raise no doubt. A POST then asks about the first case all the same."""
    if request.method == "POST":
        for record_id in first_records(actor)[:1]:
            field = next(iter(field_names(actor)))
            request_review(actor, access_record(actor, record_id), field, "A first question.")
        return redirect(request.path)
    context = {
        "runs": [as_seen_by(actor, run) for run in project_runs(actor).order_by("-id")[:2][::-1]],
        "is_working": outstanding(actor.project_id).exists(),
        "is_asked": open_questions(actor).exists(),
        "is_mine": actor.judges and count_waiting(actor, Lane.REVIEW),
    }
    return render(request, "intake/question.html", context)
