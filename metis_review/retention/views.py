from typing import Any

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.utils import timezone

from metis_review.accounts.actor import Actor
from metis_review.errors import BadInputError
from metis_review.pages.forms import errors_on, filters
from metis_review.pages.gate import page, url_for
from metis_review.pages.paging import count_roughly, paged
from metis_review.records.lineage import matters_named
from metis_review.records.models import Matter, Record
from metis_review.retention.access import due, matters_retained_by
from metis_review.retention.actions import MOST_AT_ONCE, decide
from metis_review.retention.forms import (
    STEP_FORMS,
    ChosenForm,
    MatterFilters,
    PurgeForm,
    ReasonForm,
)
from metis_review.retention.models import Retention, RetentionChange
from metis_review.retention.steps import Kind, open_to, why_not
from metis_review.rules.authority import Action

MOST_CHANGES = 50


@page(Action.MANAGE_POLICY, Action.SEAL)
def matters(request: HttpRequest, actor: Actor) -> HttpResponse:
    form = MatterFilters(request.GET)
    with matters_retained_by(actor) as rows:
        matching = _matching(actor, rows, filters(form))
        context = {
            "overdue": count_roughly(due(rows)),
            "matching": count_roughly(matching),
            "page": paged(request, matching.select_related("retention").order_by("key")),
        }
    context |= {"form": form, "today": timezone.localdate()}
    return render(request, "retention/matters.html", context)


@page(Action.MANAGE_POLICY, Action.SEAL, methods=("GET", "POST"))
def matter(request: HttpRequest, actor: Actor, matter_id: int) -> HttpResponse:
    with matters_retained_by(actor) as rows:
        found = get_object_or_404(rows, pk=matter_id)
        retention = Retention.objects.filter(matter=found).first() or Retention()
        changes = RetentionChange.objects.filter(matter=found).select_related("author")
        context = {
            "matter": found,
            "retention": retention,
            "obstacle": why_not(actor, Kind.PURGE_ORDERED, found),
            "records": count_roughly(Record.objects.filter(matter=found, synthetic=False)),
            "changes": list(changes.order_by("-id")[:MOST_CHANGES]),
            "today": timezone.localdate(),
        }
    step = request.POST.get("step", "")
    if step == "cancel":
        decide(actor, Kind.PURGE_CANCELLED, [matter_id], "Cancelled before it began.")
        return redirect(request.path)
    shown = {name: _form(request, name, found.key, "the matter's name") for name in STEP_FORMS}
    shown["date"].initial = {"keep_until": retention.keep_until}
    if step in shown and _is_taken(actor, step, shown[step], [matter_id]):
        messages.success(request, "The purge is ordered." if step == "purge" else "Saved.")
        return redirect(request.path)
    return render(request, "retention/matter.html", context | {"forms": shown})


@page(Action.MANAGE_POLICY, Action.SEAL, methods=("GET", "POST"))
def many(request: HttpRequest, actor: Actor) -> HttpResponse:
    """Shows which of the chosen matters a step is open to, and takes it for those."""
    step = request.GET.get("step", "date")
    if step not in STEP_FORMS:
        raise BadInputError("Choose the matters and the step on the Retention page.")
    with matters_retained_by(actor) as rows:
        chosen = _chosen(request, actor, rows)
        able = chosen if request.POST else open_to(actor, STEP_FORMS[step][0], chosen)
        found = list(able.order_by("key").values_list("pk", "key")[: MOST_AT_ONCE + 1])
        names, has_more = dict(found[:MOST_AT_ONCE]), len(found) > MOST_AT_ONCE
        reached = chosen.filter(key__lt=found[-1][1]) if has_more else chosen
        left_out = count_roughly(reached.exclude(pk__in=names))
    form = _form(request, step, str(len(names)), "the number of matters")
    if _is_taken(actor, step, form, list(names)):
        done = f"{STEP_FORMS[step][0].label} for {len(names):,} matter{pluralize(len(names))}."
        messages.success(request, done)
        return redirect(url_for(actor, "retention", **filters(MatterFilters(request.GET))))
    context = {
        "step": step,
        "form": form,
        "names": list(names.values()),
        "chosen": ChosenForm(initial={"matters": list(names)}),
        "left_out": left_out,
        "has_more": has_more,
    }
    return render(request, "retention/many.html", context)


def _matching(actor: Actor, rows: QuerySet[Matter], wanted: dict[str, Any]) -> QuerySet[Matter]:
    if (show := wanted.get("show")) == "due":
        rows = due(rows)
    elif show == "undated":
        rows = rows.filter(retention__keep_until=None, purged=False)
    elif show:
        rows = rows.filter(retention__state=show)
    if words := wanted.get("q"):
        rows = rows.filter(pk__in=matters_named(actor, words, "").values("pk"))
    return rows


def _chosen(request: HttpRequest, actor: Actor, rows: QuerySet[Matter]) -> QuerySet[Matter]:
    if not request.POST and request.GET.get("which") == "matching":
        return _matching(actor, rows, filters(MatterFilters(request.GET)))
    given = ChosenForm(request.POST or {"matters": ",".join(request.GET.getlist("matter"))})
    return rows.filter(pk__in=filters(given).get("matters", []))


def _form(request: HttpRequest, step: str, confirmation: str, what: str) -> ReasonForm:
    sent = request.POST if request.POST.get("step") == step else None
    form = STEP_FORMS[step][1](sent, prefix=step)
    if isinstance(form, PurgeForm):
        form.expect(confirmation, what)
    return form


def _is_taken(actor: Actor, step: str, form: ReasonForm, matter_ids: list[int]) -> bool:
    if form.is_valid():
        given = form.cleaned_data
        with errors_on(form):
            decide(actor, STEP_FORMS[step][0], matter_ids, given["reason"], given.get("keep_until"))
    return form.is_valid()
