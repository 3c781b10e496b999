from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render

from metis_review.accounts.actor import Actor
from metis_review.pages.downloads import saved_as
from metis_review.pages.forms import Form, day, errors_on, filters, on_days
from metis_review.pages.gate import page, url_for
from metis_review.pages.paging import paged
from metis_review.rubrics.queries import field_names
from metis_review.rules.authority import Action
from metis_review.runs.models import Candidate
from metis_review.study import actions
from metis_review.study.models import Study
from metis_review.study.plot import efforts_in, plot
from metis_review.study.results import ARM_NAMES, Result
from metis_review.study.settings import Settings
from metis_review.study.track_record import track_record

ZIP = forms.FileInput({"accept": ".zip"})


class StudyForm(Form):
    candidate = forms.CharField(
        max_length=300,
        widget=forms.TextInput({"list": "candidates", "autocomplete": "off"}),
        help_text="Whose errors to seek. The other candidates serve as second opinions.",
    )
    percent = forms.FloatField(
        label="Percent of the cases to review", initial=10, min_value=0.01, max_value=100
    )
    halved = forms.BooleanField(
        label="Treat half of the matters as already reviewed",
        required=False,
        help_text="This shows what the queue gains from history.",
    )
    folder = forms.FileField(
        label="A study folder, zipped",
        required=False,
        widget=ZIP,
        help_text="With rubric.yaml, records.jsonl, labels.jsonl, outputs/ and ratings/. "
        "Leave empty to use this project's records that have gold on every field.",
    )
    history = forms.FileField(
        label="An earlier folder as history, zipped", required=False, widget=ZIP
    )
    minutes = forms.FloatField(
        label="Minutes for one question", initial=3, min_value=0.1, max_value=600
    )
    seed = forms.IntegerField(initial=0, help_text="The same seed gives the same result.")


class Search(Form):
    q = forms.CharField(label="Candidate", required=False, max_length=300)
    state = forms.ChoiceField(choices=[("", "Any"), *Study.State.choices], required=False)


class Period(Form):
    since = day("From")
    until = day("To")


@page(Action.STUDY)
def studies(request: HttpRequest, actor: Actor) -> HttpResponse:
    search = Search(request.GET)
    wanted = filters(search)
    rows = Study.objects.filter(
        project=actor.project, candidate__icontains=wanted.pop("q", ""), **wanted
    )
    context = {"page": paged(request, rows.order_by("-id")), "form": search}
    return render(request, "study/list.html", context)


@page(Action.STUDY, methods=("GET", "POST"))
def new_study(request: HttpRequest, actor: Actor) -> HttpResponse:
    candidates = Candidate.objects.filter(project=actor.project).order_by("-id")
    names = list(candidates.values_list("name", flat=True))
    form = StudyForm(request.POST or None, request.FILES or None, initial={"candidate": names[0]})
    if form.is_valid():
        with errors_on(form):
            given = form.cleaned_data
            settings = Settings(
                budget=given["percent"] / 100,
                seed=given["seed"],
                minutes_per_question=given["minutes"],
            )
            sources = {name: given[name] for name in ("halved", "folder", "history")}
            started = actions.start_study(actor, given["candidate"], settings, **sources)
            return redirect(url_for(actor, "study", started.pk))
    return render(request, "study/new.html", {"form": form, "candidates": names})


@page(Action.STUDY)
def study(request: HttpRequest, actor: Actor, study_id: int) -> HttpResponse:
    found = _access(actor, study_id)
    context: dict[str, Any] = {"study": found, "arm_names": ARM_NAMES}
    if found.result:
        result = Result.model_validate(found.result)
        # PostgreSQL keeps the keys of a JSON object in an order of its own.
        arms = [(words, result.arms[name]) for name, words in ARM_NAMES.items()]
        fields = [
            (each, [result.arms[arm].escaped_by_field.get(key, 0) for arm in list(ARM_NAMES)[:4]])
            for key, each in sorted(result.fields.items(), key=lambda item: -item[1].errors)
        ]
        curves = plot(efforts_in(result))
        context |= {"result": result, "arms": arms, "fields": fields, "plot": curves}
    return render(request, "study/study.html", context)


@page(Action.STUDY)
def download(request: HttpRequest, actor: Actor, study_id: int) -> HttpResponse:
    found = _access(actor, study_id, state=Study.State.DONE)
    return JsonResponse(found.result, headers=saved_as(f"study-{found.pk}.json"))


@page(Action.STUDY, methods=("POST",))
def cancel(request: HttpRequest, actor: Actor, study_id: int) -> HttpResponse:
    actions.cancel_study(actor, _access(actor, study_id))
    return redirect(url_for(actor, "study", study_id))


@page(Action.STUDY, Action.AUDIT)
def record(request: HttpRequest, actor: Actor) -> HttpResponse:
    form = Period(request.GET)
    found = track_record(actor, on_days("created_at", filters(form)))
    context = {"form": form, "record": found, "field_names": field_names(actor)}
    return render(request, "study/track_record.html", context)


@page(Action.STUDY, Action.AUDIT)
def download_record(request: HttpRequest, actor: Actor) -> HttpResponse:
    period = filters(Period(request.GET))
    return JsonResponse(period | track_record(actor, on_days("created_at", period)).as_json())


def _access(actor: Actor, study_id: int, **such_that: str) -> Study:
    return get_object_or_404(Study, project=actor.project, pk=study_id, **such_that)
