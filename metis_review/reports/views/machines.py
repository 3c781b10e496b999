"""Candidates, and what their pages share with judges'."""

from typing import Any

from django.contrib import messages
from django.db.models import OuterRef, Subquery
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from metis_review.accounts.actor import Actor
from metis_review.pages.forms import errors_on, filters
from metis_review.pages.gate import page, url_for
from metis_review.pages.paging import paged
from metis_review.reports.figures import Report, figures
from metis_review.reports.views.attempts import listing
from metis_review.reports.who_can import who_can
from metis_review.rules.authority import Action
from metis_review.runs.access import access_machine, project_runs
from metis_review.runs.actions.registering import renew
from metis_review.runs.destinations import is_allowed
from metis_review.runs.forms.candidates import CANDIDATE_FORMS
from metis_review.runs.forms.judges import JUDGE_FORMS
from metis_review.runs.forms.runs import NameFilter
from metis_review.runs.models import Attempt, Candidate, Judge, Machine

# Saved replies are a candidate's answers, and a folder is a place on the server.
NOT_SHOWN = {"backend", "replies", "ratings", "preferences", "files"}


@page(Action.READ_RESULTS)
def candidates(request: HttpRequest, actor: Actor) -> HttpResponse:
    form = NameFilter(request.GET)
    latest = project_runs(actor).filter(candidate=OuterRef("pk"), judge=None).order_by("-id")[:1]
    rows = Candidate.objects.filter(
        project=actor.project, name__icontains=filters(form).get("q", "")
    ).annotate(run_id=Subquery(latest.values("pk")), run_state=Subquery(latest.values("state")))
    context = {"form": form, "page": paged(request, rows.order_by("-id"))}
    return render(request, "runs/candidates.html", context)


@page(Action.READ_RESULTS)
def candidate(request: HttpRequest, actor: Actor, machine_id: int) -> HttpResponse:
    found = access_machine(actor, Candidate, machine_id)
    context = described(actor, found) | {"figures": figures(actor, Report.OUTCOMES, found.pk)}
    context |= listing(request, actor, Attempt.objects.filter(candidate=found))
    return render(request, "runs/candidate.html", context)


def described(actor: Actor, machine: Machine) -> dict[str, Any]:
    """The context of `runs/_machine.html`."""
    destination = machine.settings.destination if machine.settings else None
    unlisted = not is_allowed(actor, destination)
    return {
        "machine": machine,
        "renew": url_for(actor, f"renew_{_noun(type(machine))}", machine.pk),
        "settings": [
            (name, _in_words(value))
            for name, value in sorted((machine.config or {}).items())
            if name not in NOT_SHOWN and value not in (None, "", {})
        ],
        "destination": destination,
        "unlisted": unlisted,
        "admins": who_can(actor, Action.MANAGE_POLICY) if unlisted else [],
    }


def _in_words(value: object) -> str:
    if isinstance(value, dict):
        parts = (k if v is None else f"{k}: {_in_words(v)}" for k, v in value.items())
        return "; ".join(parts)
    return " ".join(map(str, value)) if isinstance(value, list) else str(value)


@page(Action.RUN, methods=("GET", "POST"))
def add(request: HttpRequest, actor: Actor, kind: type[Machine]) -> HttpResponse:
    offered = JUDGE_FORMS if kind is Judge else CANDIDATE_FORMS
    chosen = next((f for f in offered if f.backend == request.GET.get("backend")), offered[0])
    form = chosen(actor, request.POST or None, request.FILES or None)
    if form.is_valid():
        with errors_on(form):
            return _registered(request, actor, form.save())
    context = {"form": form, "offered": [(f.backend, f.title) for f in offered]}
    return render(request, "runs/register.html", context | {"noun": _noun(kind)})


@page(Action.RUN, methods=("POST",))
def register_again(
    request: HttpRequest, actor: Actor, kind: type[Machine], machine_id: int
) -> HttpResponse:
    earlier = access_machine(actor, kind, machine_id)
    return _registered(request, actor, renew(actor, earlier, request.POST.get("name", "").strip()))


def _registered(request: HttpRequest, actor: Actor, machine: Machine) -> HttpResponse:
    messages.success(request, f"“{machine.name}” is registered.")
    return redirect(url_for(actor, _noun(type(machine)), machine.pk))


def _noun(kind: type[Machine]) -> str:
    return kind.__name__.lower()
