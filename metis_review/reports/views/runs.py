from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from metis_review.accounts.actor import Actor
from metis_review.pages.gate import page
from metis_review.pages.paging import paged
from metis_review.records.access import visible
from metis_review.reviews.access import answers_closed
from metis_review.rubrics.queries import field_names
from metis_review.rules.authority import Action
from metis_review.runs.access import access_run
from metis_review.runs.models import Run
from metis_review.runs.queries import count_by_outcome


@page(Action.READ_RESULTS)
def runs(request: HttpRequest, actor: Actor) -> HttpResponse:
    rows = Run.objects.filter(project=actor.project).select_related("candidate").order_by("-id")
    return render(request, "runs/list.html", {"page": paged(request, rows)})


@page(Action.READ_RESULTS)
def run(request: HttpRequest, actor: Actor, run_id: int) -> HttpResponse:
    found = access_run(actor, run_id)
    attempts = visible(actor, found.attempts.select_related("record").defer("record__text"))
    context = {
        "run": found,
        "outcomes": count_by_outcome(found.attempts.all()),
        "page": paged(request, attempts.annotate(closed=answers_closed(actor)).order_by("id")),
        "field_names": field_names(actor),
    }
    return render(request, "runs/run.html", context)
