from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from metis_review.accounts.actor import Actor
from metis_review.admission import queries as admitted
from metis_review.admission.terms import Terms
from metis_review.pages.forms import errors_on
from metis_review.pages.gate import page, url_for
from metis_review.releases import dependencies, queries
from metis_review.releases.actions import planning
from metis_review.releases.checking import DevelopmentCheck
from metis_review.releases.forms import CandidateForm, PlanForm, SliceForms, terms_from
from metis_review.releases.models import Evidence, PlanDraft
from metis_review.rubrics.queries import field_names
from metis_review.rules.authority import READS_RELEASES, Action
from metis_review.runs.forms.choices import CandidateField


@page(*READS_RELEASES, methods=("GET", "POST"))
def plan(request: HttpRequest, actor: Actor) -> HttpResponse:
    """Posting here has the evaluator rehearse the draft, and shows the page again."""
    draft = PlanDraft.objects.filter(project=actor.project).first()
    form = CandidateForm(request.GET or None)
    CandidateField.offer_on(form, actor)
    context: dict[str, Any] = {
        "draft": draft,
        "plans": admitted.plans(actor)[:20],
        "incumbent": queries.incumbent(actor),
        "field_names": field_names(actor),
        "form": form,
    }
    if draft:
        context["lacking"] = _matters_lacking(actor, draft.terms)
    if draft and form.is_valid():
        check = context["check"] = DevelopmentCheck(actor, form.cleaned_data["candidate"])
        check.terms = draft.terms
        versions, kind = (check.candidate, check.incumbent), Evidence.Kind.REHEARSAL
        key = dependencies.rehearsal_key(check.actor, *versions, draft.terms)
        context["rehearsal"] = dependencies.look_up(check.candidate, kind, key)
        if request.method == "POST" and not (context["rehearsal"] and check.regression):
            planning.ask_evaluator(actor, kind, *versions)
    return render(request, "releases/plan.html", context)


def _matters_lacking(actor: Actor, terms: Terms) -> int:
    if admitted.fresh_batches(actor).filter(matters__gte=terms.matters).exists():
        return 0
    return max(0, terms.matters - admitted.reserves(actor).unbatched)


@page(Action.RELEASE, Action.RUN, methods=("GET", "POST"))
def edit(request: HttpRequest, actor: Actor) -> HttpResponse:
    draft = PlanDraft.objects.filter(project=actor.project).first()
    latest = draft or admitted.plans(actor).first()
    initial = (latest.terms if latest else Terms()).model_dump(mode="json")
    initial["new_budget"] = draft.new_budget if draft else None
    form = PlanForm(request.POST or None, initial=initial)
    slices = SliceForms(request.POST or None, initial=initial["slices"])
    if form.is_valid() and slices.is_valid():
        with errors_on(form):
            planning.draft_plan(actor, terms_from(form, slices), form.cleaned_data["new_budget"])
            messages.success(request, "The draft is saved. Rehearse it before it is registered.")
            return redirect(url_for(actor, "plan"))
    context = {"form": form, "slices": slices, "incumbent": queries.incumbent(actor)}
    return render(request, "releases/edit_plan.html", context | {"fields": field_names(actor)})


@page(Action.RELEASE, methods=("POST",))
def register(request: HttpRequest, actor: Actor) -> HttpResponse:
    registered = planning.register_plan(actor, request.POST.get("digest", ""))
    messages.success(request, f"Plan {registered.number} is registered. Nominate a candidate.")
    return redirect(url_for(actor, "releases"))
