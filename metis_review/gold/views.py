from typing import Any

from django import forms
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone

from metis_review.accounts.actor import Actor
from metis_review.decisions.models import Standing
from metis_review.gold.models import GoldVersion
from metis_review.gold.queries import current_gold, project_snapshots, snapshot_gold
from metis_review.pages.forms import Form, filters
from metis_review.pages.gate import page
from metis_review.pages.paging import newest_ids, paged
from metis_review.records.queries import project_records
from metis_review.reviews.access import ruling_closed
from metis_review.rubrics.queries import current_rubric, field_names
from metis_review.rules.authority import Action
from metis_review.search.queries import find_records
from metis_review.search.wanted import Wanted

KINDS = {
    "": "All labels",
    "decided": "Decided here",
    "imported": "Imported",
    "revised": "With earlier versions",
    "expired": "Expired",
    "unresolved": "Left unresolved",
    "quarantined": "Quarantined",
}


class GoldFilters(Form):
    q = forms.CharField(label="Record: its id, or words in it", required=False, max_length=500)
    field = forms.ChoiceField(required=False)
    answer = forms.ChoiceField(required=False)
    kind = forms.ChoiceField(label="Show", required=False, choices=KINDS)
    snapshot = forms.ChoiceField(label="As of", required=False)


@page(Action.READ_DECISIONS)
def gold(request: HttpRequest, actor: Actor) -> HttpResponse:
    snapshots = {str(each.number): each for each in project_snapshots(actor)}
    fields = current_rubric(actor).rubric.fields
    labels = {label: label for field in fields if field.is_choice for label in field.labels}
    form = GoldFilters(request.GET)
    form.offer("field", {"": "Any"} | field_names(actor))
    form.offer("answer", {"": "Any"} | labels)
    form.offer("snapshot", {"": "Today"} | {key: each.title for key, each in snapshots.items()})
    chosen = filters(form)
    snapshot = snapshots.get(chosen.get("snapshot", ""))
    rows = snapshot_gold(actor, snapshot) if snapshot else current_gold(actor)
    rows, too_many_records = _on_records(actor, rows, chosen.get("q", ""))
    rows = _matching(actor, rows, chosen)
    if answer := chosen.get("answer"):
        giving = [Q(field=each.id, allowed__0=answer) for each in fields if answer in each.labels]
        giving.append(Q(allowed__len__gt=1, allowed__contains=[answer]))
        rows = rows.filter(pk__in=newest_ids(request, rows, giving))
    rows = rows.select_related("record").defer("record__text")
    context = {
        "form": form,
        "is_search": bool(chosen),
        "too_many_records": too_many_records,
        "page": paged(request, rows.annotate(closed=ruling_closed(actor)).order_by("-id")),
        "field_names": field_names(actor),
    }
    return render(request, "gold/list.html", context)


def _on_records(
    actor: Actor, rows: QuerySet[GoldVersion], words: str
) -> tuple[QuerySet[GoldVersion], bool]:
    """And whether there are more such records than were taken."""
    if not words:
        return rows, False
    named = list(project_records(actor, variants=True).filter(key=words).only("id"))
    if named or not actor.may(Action.READ_RECORDS):
        return rows.filter(record__in=named), False
    found = find_records(actor, Wanted(words), {}, Q())
    return rows.filter(record__in=found.rows), found.resume is not None


def _matching(
    actor: Actor, rows: QuerySet[GoldVersion], chosen: dict[str, Any]
) -> QuerySet[GoldVersion]:
    kind = chosen.get("kind", "")
    if "field" in chosen:
        rows = rows.filter(field=chosen["field"])
    if "answer" in chosen or kind in Standing.values:
        rows = rows.exclude(ruling_closed(actor))  # to be listed would give its answer away
    conditions = {
        "": Q(),
        "decided": Q(decision__isnull=False),
        "imported": Q(imported__isnull=False),
        "revised": Q(number__gt=1),
        "expired": Q(expires_on__lte=timezone.localdate()),
    }
    return rows.filter(conditions.get(kind, Q(standing=kind)))
