from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render

from metis_review.accounts.actor import Actor
from metis_review.admission import queries as admitted
from metis_review.errors import BadInputError
from metis_review.formats.writing import write
from metis_review.pages.downloads import download
from metis_review.pages.forms import Form, filters
from metis_review.pages.gate import page, url_for
from metis_review.pages.paging import paged
from metis_review.releases import queries
from metis_review.releases.actions import deploying, planning
from metis_review.releases.attention import undermined
from metis_review.releases.checking import DevelopmentCheck
from metis_review.releases.forms import CandidateForm
from metis_review.releases.models import Evidence
from metis_review.releases.suite import unanswered_gold
from metis_review.rules.authority import READS_RELEASES, Action
from metis_review.runs.access import access_candidate
from metis_review.runs.forms.choices import CandidateField
from metis_review.runs.models import Candidate


class ReleaseFilter(Form):
    q = forms.CharField(label="Version", required=False)
    state = forms.ChoiceField(
        choices=[("", "Any"), ("released", "Released"), ("not", "Not released")], required=False
    )


@page(*READS_RELEASES)
def releases(request: HttpRequest, actor: Actor) -> HttpResponse:
    form, choice = ReleaseFilter(request.GET), CandidateForm()
    CandidateField.offer_on(choice, actor)
    chosen = filters(form)
    rows = admitted.nominations(actor).filter(candidate__name__icontains=chosen.get("q", ""))
    if "state" in chosen:
        rows = rows.filter(manifest__isnull=chosen["state"] == "not")
    rows = rows.select_related("manifest__revocation").prefetch_related("admissions")
    in_use = queries.incumbencies(actor).first()
    context = {
        "form": form,
        "choice": choice,
        "page": paged(request, rows.defer("manifest__envelope", "manifest__exhibits")),
        "in_use": in_use,
        "holds": list(undermined(actor, in_use.manifest)) if in_use and in_use.manifest else [],
        "reserves": admitted.reserves(actor),
    }
    return render(request, "releases/list.html", context)


@page(*READS_RELEASES, methods=("GET", "POST"))
def development_check(request: HttpRequest, actor: Actor) -> HttpResponse:
    """Posting here has the evaluator bring the evidence up to date, and shows the page again."""
    form = CandidateForm(request.GET or None)
    CandidateField.offer_on(form, actor)
    check = DevelopmentCheck(actor, form.cleaned_data["candidate"]) if form.is_valid() else None
    if check and request.method == "POST" and not check.regression:
        planning.ask_evaluator(actor, Evidence.Kind.REGRESSION, check.candidate, check.incumbent)
    return render(request, "releases/development.html", {"form": form, "check": check})


@page(Action.RUN)
def unanswered(request: HttpRequest, actor: Actor) -> HttpResponseBase:
    version = access_candidate(actor, request.GET.get("candidate", ""))
    lines = write(unanswered_gold(actor, version), (), "jsonl")
    return download(lines, f"unanswered-by-{version.name}.jsonl")


@page(Action.RELEASE, Action.RUN, methods=("POST",))
def nominate(request: HttpRequest, actor: Actor) -> HttpResponse:
    return redirect(url_for(actor, "release", planning.nominate(actor, _chosen(request, actor)).pk))


@page(Action.RELEASE, methods=("POST",))
def declare_incumbent(request: HttpRequest, actor: Actor) -> HttpResponse:
    deploying.declare_incumbent(actor, _chosen(request, actor))
    return redirect(url_for(actor, "releases"))


@page(Action.RELEASE, methods=("POST",))
def roll_back(request: HttpRequest, actor: Actor) -> HttpResponse:
    now = deploying.roll_back(actor)
    messages.success(request, f"Rolled back. {now.name if now else 'No version'} is now in use.")
    return redirect(url_for(actor, "releases"))


def _chosen(request: HttpRequest, actor: Actor) -> Candidate:
    form = CandidateForm(request.POST)
    CandidateField.offer_on(form, actor)
    if not form.is_valid():
        raise BadInputError("Choose one of this project's versions.")
    candidate: Candidate = form.cleaned_data["candidate"]
    return candidate
