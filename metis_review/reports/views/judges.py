from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from metis_review.accounts.actor import Actor
from metis_review.pages.forms import filters
from metis_review.pages.gate import page
from metis_review.pages.paging import paged
from metis_review.reports.figures import Report, figures
from metis_review.reports.views.machines import described
from metis_review.rules.authority import Action
from metis_review.runs.access import access_machine
from metis_review.runs.forms.runs import NameFilter
from metis_review.runs.models import Judge


@page(Action.READ_RESULTS)
def judges(request: HttpRequest, actor: Actor) -> HttpResponse:
    form = NameFilter(request.GET)
    rows = Judge.objects.filter(project=actor.project, name__icontains=filters(form).get("q", ""))
    context = {
        "form": form,
        "page": paged(request, rows.order_by("-id")),
        "figures": figures(actor, Report.JUDGES),
    }
    return render(request, "runs/judges.html", context)


@page(Action.READ_RESULTS)
def judge(request: HttpRequest, actor: Actor, machine_id: int) -> HttpResponse:
    found, counted = access_machine(actor, Judge, machine_id), figures(actor, Report.JUDGES)
    context = described(actor, found) | {"figures": counted}
    if counted.ready:
        for name in ("scorecards", "contests"):
            context[name] = [e for e in getattr(counted.value, name) if e.judge_id == found.pk]
    return render(request, "runs/judge.html", context)
