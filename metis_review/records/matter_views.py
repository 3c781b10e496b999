from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from metis_review.accounts.actor import Actor
from metis_review.pages.forms import Form, errors_on, filters, prose
from metis_review.pages.gate import page
from metis_review.pages.paging import paged
from metis_review.records import lineage
from metis_review.records.access import access_matter
from metis_review.records.actions import tie_matters
from metis_review.records.models import Partition
from metis_review.records.queries import project_records
from metis_review.rules.authority import Action


class MatterFilters(Form):
    q = forms.CharField(label="Name", required=False, max_length=300)
    partition = forms.ChoiceField(required=False, choices=Partition.listed())


class TieForm(Form):
    others = prose("It depends on these matters", rows=2, help_text="One name a line.")
    name = forms.CharField(
        label="Because they share", max_length=300, help_text="For example: the client Acme."
    )


@page(Action.READ_RECORDS)
def matters(request: HttpRequest, actor: Actor) -> HttpResponse:
    form = MatterFilters(request.GET)
    chosen = filters(form)
    rows = lineage.matters_named(actor, chosen.get("q", ""), chosen.get("partition", ""))
    context = {
        "form": form,
        "page": paged(request, lineage.with_sizes(rows)),
        "most_counted": lineage.MOST_PER_MATTER,
        "draws": lineage.draws(actor) if actor.may(Action.SEAL) else [],
    }
    return render(request, "records/matters.html", context)


@page(Action.READ_RECORDS, methods=("GET", "POST"))
def matter(request: HttpRequest, actor: Actor, matter_id: int) -> HttpResponse:
    """Variants are left out: that a record has some tells a reviewer that it was doubted."""
    found = access_matter(actor, matter_id)
    form = TieForm(request.POST or None)
    if form.is_valid():
        others = filter(None, map(str.strip, form.cleaned_data["others"].splitlines()))
        with errors_on(form):
            tie_matters(actor, form.cleaned_data["name"], [found.key, *others])
            messages.success(request, "The dependence is recorded.")
            return redirect(request.path)
    records = project_records(actor).filter(matter=found).select_related("original")
    context = {
        "matter": found,
        "page": paged(request, records.defer("text", "original__scanned_boxes").order_by("id")),
        "dependences": lineage.dependences(actor, found),
        "form": form,
    }
    return render(request, "records/matter.html", context)
