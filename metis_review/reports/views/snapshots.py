from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from metis_review.accounts.actor import Actor
from metis_review.gold.actions.freezing import take_snapshot
from metis_review.gold.differences import as_of_now, differences, with_earlier
from metis_review.gold.queries import project_snapshots
from metis_review.pages.forms import Form, filters, prose
from metis_review.pages.gate import page, url_for
from metis_review.pages.paging import count_roughly, paged
from metis_review.reports.figures import Report, figures
from metis_review.reviews.access import ruling_closed
from metis_review.rubrics.queries import field_names
from metis_review.rules.authority import Action


class SnapshotForm(Form):
    name = forms.CharField(max_length=100, help_text="Such as “Before the March release”.")
    reason = prose("Note", rows=2, required=False, help_text="Optional.")


class SnapshotFilters(Form):
    q = forms.CharField(label="Words in the name", required=False)


class Comparison(Form):
    other = forms.ChoiceField(label="Compare with", required=False)


@page(Action.READ_DECISIONS, methods=("GET", "POST"))
def snapshots(request: HttpRequest, actor: Actor) -> HttpResponse:
    taking = SnapshotForm(request.POST or None)
    if taking.is_valid():
        taken = take_snapshot(actor, **taking.cleaned_data)
        messages.success(request, f"Snapshot {taken.number} is taken. It will never change.")
        return redirect(url_for(actor, "snapshot", taken.number))
    form, rows = SnapshotFilters(request.GET), project_snapshots(actor)
    matching = rows.filter(name__icontains=filters(form).get("q", ""))
    context: dict[str, Any] = {
        "form": form,
        "taking": taking,
        "page": paged(
            request, matching.select_related("author", "rubric").defer("rubric__content")
        ),
    }
    if latest := rows.first():
        since = differences(actor, latest, as_of_now(actor))
        context |= {"latest": latest, "since": {k: count_roughly(v) for k, v in since.items()}}
    return render(request, "gold/snapshots.html", context)


@page(Action.READ_DECISIONS)
def snapshot(request: HttpRequest, actor: Actor, number: int) -> HttpResponse:
    this = get_object_or_404(project_snapshots(actor), number=number)
    others = {str(each.number): each for each in project_snapshots(actor) if each != this}
    other = others.get(request.GET.get("other", str(number - 1)))
    form = Comparison(initial={"other": other.number if other else "today"})
    form.offer("other", {"today": "Today's gold"} | {k: each.title for k, each in others.items()})
    is_older = other is not None and other.number < number
    old, new = (other, this) if other and is_older else (this, other or as_of_now(actor))

    kinds = differences(actor, old, new)
    counts = {kind: count_roughly(rows) for kind, rows in kinds.items()}
    kind = request.GET.get("kind", "")
    kind = kind if kind in kinds else next((k for k in kinds if counts[k] != "0"), "revised")
    rows = kinds[kind].select_related("record", "imported").defer("record__text").order_by("-id")
    listed = paged(request, rows.annotate(closed=ruling_closed(actor)))
    context: dict[str, Any] = {
        "snapshot": this,
        "form": form,
        "old": old,
        "new": new,
        "kind": kind,
        "counts": counts,
        "page": listed,
        "rows": with_earlier(actor, old, listed.rows),
        "field_names": field_names(actor),
    }
    if actor.may(Action.READ_RESULTS):
        context["figures"] = figures(actor, Report.SNAPSHOT, number)
    return render(request, "gold/snapshot.html", context)
