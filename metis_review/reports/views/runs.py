from collections.abc import Callable
from dataclasses import replace
from typing import Any

from django.db.models import Q
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django_htmx.http import HttpResponseClientRefresh

from metis_review.accounts.actor import Actor
from metis_review.pages.forms import errors_on, filters
from metis_review.pages.gate import page, url_for
from metis_review.pages.paging import paged
from metis_review.reports.figures import Report, figures
from metis_review.reports.views.attempts import listing
from metis_review.reports.who_can import who_can
from metis_review.rules.authority import Action
from metis_review.runs.access import access_run, project_runs
from metis_review.runs.actions import running
from metis_review.runs.costs import budget_to_finish
from metis_review.runs.destinations import is_allowed
from metis_review.runs.forecast import as_ids
from metis_review.runs.forms.runs import BudgetForm, JudgingForm, RunFilter, RunForm
from metis_review.runs.models import Machine, Run
from metis_review.runs.planning import check_choices, check_runnable
from metis_review.runs.walls import as_seen_by
from metis_review.work.queries import failed
from pipeline.contracts import Outcome, Verdict


@page(Action.READ_RESULTS)
def runs(request: HttpRequest, actor: Actor) -> HttpResponse:
    form = RunFilter(request.GET)
    wanted, rows = filters(form), project_runs(actor)
    if name := wanted.pop("q", None):
        rows = rows.filter(Q(candidate__name__icontains=name) | Q(judge__name__icontains=name))
    found = paged(request, rows.filter(**wanted).order_by("-id"))
    context = {
        "form": form,
        "page": replace(found, rows=[as_seen_by(actor, run) for run in found]),
        "given_up": failed(actor.project_id).values_list("error", flat=True).distinct()[:3],
    }
    return render(request, "runs/list.html", context)


@page(Action.READ_RESULTS)
def run(request: HttpRequest, actor: Actor, run_id: int) -> HttpResponse:
    found = access_run(actor, run_id)
    context = _progress(as_seen_by(actor, found))
    context["budget"] = BudgetForm(initial={"budget": round(found.budget, 2)})
    if found.state == Run.State.HELD and found.budget < (enough := budget_to_finish(found)):
        context["enough"] = enough
    if found.judge is None:
        attempts = found.attempts.filter(candidate=found.candidate)
        context |= listing(request, actor, attempts, chosen=bool(found.cases))
    return render(request, "runs/run.html", context)


@page(Action.READ_RESULTS)
def progress(request: HttpRequest, actor: Actor, run_id: int) -> HttpResponse:
    found = access_run(actor, run_id)
    if found.state != Run.State.RUNNING:
        return HttpResponseClientRefresh()
    return render(request, "runs/_progress.html", _progress(as_seen_by(actor, found)))


def _progress(run: Run) -> dict[str, Any]:
    """Every result is shown, even at nought, so that no count stands without the others."""
    names: dict[str, str]
    if run.rival:
        names = {"first": f"Prefers {run.candidate.name}", "second": f"Prefers {run.rival.name}"}
        names |= {"tie": "Tie", "no_verdict": "No verdict"}
    else:
        names = {each: each.capitalize() for each in (Verdict if run.judge else Outcome)}
    return {"run": run, "results": [(name, run.results.get(key, 0)) for key, name in names.items()]}


@page(Action.RUN, methods=("GET", "POST"))
def start(request: HttpRequest, actor: Actor) -> HttpResponse:
    form = RunForm(actor, _with_defaults(request, RunForm(actor), repeats="1"))
    return _confirm(request, actor, form, running.start_run, "Run a candidate")


@page(Action.RUN, methods=("GET", "POST"))
def start_judge(request: HttpRequest, actor: Actor) -> HttpResponse:
    form = JudgingForm(actor, _with_defaults(request, JudgingForm(actor)))
    return _confirm(request, actor, form, running.start_judging, "Run a judge")


def _with_defaults(request: HttpRequest, blank: Any, **defaults: str) -> QueryDict:
    """A link may name just the candidate. What it leaves out is the newest that there is."""
    given = (request.POST or request.GET).copy()
    for name in ("candidate", "judge"):
        if name in blank.fields and (newest := blank.fields[name].queryset.first()):
            defaults[name] = newest.name
    for name, value in defaults.items():
        given.setdefault(name, value)
    return given


def _confirm(
    request: HttpRequest,
    actor: Actor,
    form: RunForm | JudgingForm,
    begin: Callable[..., Run],
    title: str,
) -> HttpResponse:
    """Shows what the choices would cost, until the person starts the run."""
    budget, counted, unlisted = BudgetForm(request.POST or None), None, False
    if form.is_valid():
        chosen = dict(form.cleaned_data)
        machines: list[Machine] = [
            chosen.get("judge", chosen["candidate"]),
            *chosen.get("judges", ()),
        ]
        with errors_on(form):
            if budget.is_valid():
                started = begin(actor, **chosen, **budget.cleaned_data)
                return redirect(url_for(actor, "run", started.pk))
            for machine in machines:
                check_runnable(actor, machine)
            check_choices(actor, chosen["candidate"], chosen.get("rival"), chosen.get("repeats", 1))
            counted = figures(actor, Report.FORECAST, *as_ids(**chosen))
            if counted.ready:
                budget.initial = {"budget": counted.value.run.budget}
        unlisted = any(
            each.settings and not is_allowed(actor, each.settings.destination) for each in machines
        )
    context = {"title": title, "form": form, "budget": budget, "figures": counted}
    admins = who_can(actor, Action.MANAGE_POLICY) if unlisted else []
    return render(request, "runs/start.html", context | {"admins": admins})


@page(Action.RUN, methods=("POST",))
def cancel(request: HttpRequest, actor: Actor, run_id: int) -> HttpResponse:
    running.cancel_run(actor, access_run(actor, run_id))
    return redirect(url_for(actor, "run", run_id))


@page(Action.RUN, methods=("POST",))
def resume(request: HttpRequest, actor: Actor, run_id: int) -> HttpResponse:
    budget = BudgetForm(request.POST).accepted()["budget"]
    running.resume_run(actor, access_run(actor, run_id), budget)
    return redirect(url_for(actor, "run", run_id))
