"""Reading the rubric and its history."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from metis_review.accounts.actor import Actor
from metis_review.pages.downloads import saved_as
from metis_review.pages.forms import Form, VersionFilters, filters
from metis_review.pages.gate import page
from metis_review.pages.paging import paged
from metis_review.rubrics.comparison import changes
from metis_review.rubrics.forms import TYPE_NAMES
from metis_review.rubrics.queries import current_rubric, rubric_versions
from metis_review.rules.authority import JUDGING, Action
from metis_review.workflows.rewording import readable_rubric, withheld_examples

READERS = (Action.READ_DECISIONS, *JUDGING)


class ComparisonForm(Form):
    old = forms.ChoiceField(label="From")
    new = forms.ChoiceField(label="To")


@page(*READERS)
def rubric(request: HttpRequest, actor: Actor, number: int | None = None) -> HttpResponse:
    current = current_rubric(actor)
    version = get_object_or_404(rubric_versions(actor), number=number) if number else current
    readable = readable_rubric(actor, version.rubric)
    if "download" in request.GET:
        content = readable.model_dump_json(indent=2, exclude_defaults=True)
        headers = saved_as(f"{actor.project.slug}-rubric-{version.number}.json")
        return HttpResponse(content, content_type="application/json", headers=headers)
    context = {
        "version": version,
        "current": current,
        "fields": readable.fields,
        "names": {field.id: field.name for field in version.rubric.fields},
        "types": TYPE_NAMES,
    }
    return render(request, "rubrics/rubric.html", context)


@page(*READERS)
def versions(request: HttpRequest, actor: Actor) -> HttpResponse:
    form = VersionFilters(request.GET)
    rows = rubric_versions(actor).filter(reason__icontains=filters(form).get("q", ""))
    context = {
        "form": form,
        "page": paged(request, rows.select_related("author").defer("content")),
        "current": current_rubric(actor),
    }
    return render(request, "rubrics/versions.html", context)


@page(*READERS)
def comparison(request: HttpRequest, actor: Actor) -> HttpResponse:
    latest = current_rubric(actor).number
    form = ComparisonForm({"old": max(1, latest - 1), "new": latest} | request.GET.dict())
    for name in form.fields:
        form.offer(name, [(number, f"Version {number}") for number in range(latest, 0, -1)])
    context: dict[str, object] = {"form": form}
    if form.is_valid():
        old, new = (rubric_versions(actor).get(number=form.cleaned_data[n]) for n in form.fields)
        withheld = withheld_examples(actor, old.rubric, new.rubric)
        between = rubric_versions(actor).filter(number__gt=old.number, number__lte=new.number)
        context |= {
            "changes": changes(old.rubric, new.rubric, withheld),
            "between": between.select_related("author").defer("content"),
        }
    return render(request, "rubrics/comparison.html", context)
