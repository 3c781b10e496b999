from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone

from metis_review.accounts.actor import Actor
from metis_review.errors import BadInputError
from metis_review.pages.forms import Form, day, errors_on, filters, prose
from metis_review.pages.gate import page
from metis_review.pages.paging import count_roughly, paged
from metis_review.records.lineage import matters_named
from metis_review.records.models import Matter, Record
from metis_review.retention import actions
from metis_review.retention.access import due, matters_retained_by
from metis_review.retention.models import Retention, RetentionChange
from metis_review.rules.authority import Action

MOST_CHANGES = 50
SHOWN = [
    ("", "All"),
    ("due", "Past their date"),
    ("held", "Under legal hold"),
    ("purged", "Purged"),
]


class MatterFilters(Form):
    q = forms.CharField(label="Name", required=False, max_length=300)
    show = forms.ChoiceField(choices=SHOWN, required=False)


class ReasonForm(Form):
    reason = prose("Why", rows=2)


class DateForm(ReasonForm):
    keep_until = day("Keep it through", help_text="Leave this empty to set no date.")
    field_order = ["keep_until"]


class PurgeForm(ReasonForm):
    name = forms.CharField(label="To confirm, type the matter's name")


FORMS = {"date": DateForm, "hold": ReasonForm, "lift": ReasonForm, "purge": PurgeForm}


@page(Action.MANAGE_POLICY, Action.SEAL)
def matters(request: HttpRequest, actor: Actor) -> HttpResponse:
    form = MatterFilters(request.GET)
    chosen = filters(form)
    with matters_retained_by(actor) as rows:
        overdue = count_roughly(due(rows))
        if show := chosen.get("show"):
            rows = due(rows) if show == "due" else rows.filter(retention__state=show)
        if words := chosen.get("q"):
            rows = rows.filter(pk__in=matters_named(actor, words, "").values("pk"))
        found = paged(request, rows.select_related("retention").order_by("key"))
    context = {"form": form, "page": found, "overdue": overdue, "today": timezone.localdate()}
    return render(request, "retention/matters.html", context)


@page(Action.MANAGE_POLICY, Action.SEAL, methods=("GET", "POST"))
def matter(request: HttpRequest, actor: Actor, matter_id: int) -> HttpResponse:
    with matters_retained_by(actor) as rows:
        found = get_object_or_404(rows, pk=matter_id)
        retention = Retention.objects.filter(matter=found).first()
        retention = retention or Retention(project=actor.project, matter=found)
        changes = RetentionChange.objects.filter(matter=found).select_related("author")
        context = {
            "matter": found,
            "retention": retention,
            "obstacle": actions.obstacle(retention),
            "records": count_roughly(Record.objects.filter(matter=found, synthetic=False)),
            "changes": list(changes.order_by("-id")[:MOST_CHANGES]),
            "today": timezone.localdate(),
        }
    step = request.POST.get("step", "")
    if step == "cancel":
        actions.cancel_purge(actor, matter_id, "Cancelled before it began.")
        return redirect(request.path)
    initial = {"keep_until": retention.keep_until}
    shown = {
        name: kind(request.POST if name == step else None, prefix=name, initial=initial)
        for name, kind in FORMS.items()
    }
    if step in shown and shown[step].is_valid():
        with errors_on(shown[step]):
            _take(actor, found, step, shown[step])
            messages.success(request, "The purge is ordered." if step == "purge" else "Saved.")
            return redirect(request.path)
    return render(request, "retention/matter.html", context | {"forms": shown})


def _take(actor: Actor, matter: Matter, step: str, form: Form) -> None:
    given = form.cleaned_data
    if step == "date":
        actions.set_date(actor, matter.pk, given["keep_until"], given["reason"])
    elif step == "hold":
        actions.place_hold(actor, matter.pk, given["reason"])
    elif step == "lift":
        actions.lift_hold(actor, matter.pk, given["reason"])
    elif given["name"].split() == matter.key.split():
        actions.order_purge(actor, matter.pk, given["reason"])
    else:
        raise BadInputError("That is not this matter's name. Nothing was purged.")
