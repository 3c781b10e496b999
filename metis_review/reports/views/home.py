from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from metis_review.accounts.actor import Actor
from metis_review.pages.gate import page
from metis_review.reports.figures import Report, figures
from metis_review.reports.holds import holds
from metis_review.reports.next_steps import next_steps
from metis_review.reports.who_can import who_can
from metis_review.reviews.inbox import waiting_for
from metis_review.rules.authority import Action
from metis_review.runs.access import project_runs
from metis_review.runs.models import Run
from metis_review.runs.walls import as_seen_by


@page()
def home(request: HttpRequest, actor: Actor) -> HttpResponse:
    running = project_runs(actor).filter(state=Run.State.RUNNING)
    context = {
        "waiting": waiting_for(actor),
        "steps": next_steps(actor),
        "holds": [(hold, who_can(actor, hold.lifted_by)) for hold in holds(actor)],
        "counts": figures(actor, Report.COUNTS),
        "running": [as_seen_by(actor, run) for run in running],
    }
    return render(request, "reports/home.html", context)


@page()
def project_counts(request: HttpRequest, actor: Actor) -> HttpResponse:
    return render(request, "reports/_counts.html", {"counts": figures(actor, Report.COUNTS)})


@page(Action.READ_RESULTS)
def newest_version(request: HttpRequest, actor: Actor) -> HttpResponse:
    return render(request, "reports/_newest.html", {"figures": figures(actor, Report.NEWEST)})
