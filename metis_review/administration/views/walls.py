from django import forms
from django.contrib import messages
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from metis_review.accounts.actor import Actor
from metis_review.accounts.queries import members
from metis_review.administration import walls as keeping
from metis_review.errors import BadInputError
from metis_review.pages.forms import Form, errors_on, filters, prose
from metis_review.pages.gate import page, url_for
from metis_review.pages.paging import paged
from metis_review.records.models import Wall, WallChange
from metis_review.rules.authority import Action

KEEPERS = (Action.MANAGE_PEOPLE, Action.SEAL)
MOST_SUGGESTED = 20
RECENT_CHANGES = 10


class WallFilters(Form):
    q = forms.CharField(label="Person or matter", required=False)


class MatterSearch(Form):
    matter = forms.CharField(
        widget=forms.TextInput({"list": "matters", "autocomplete": "off"}),
        help_text="Type part of its id, and choose from the list.",
    )


class ReasonForm(Form):
    reason = prose("Reason", rows=2, help_text="Auditors can read it.")


class WallForm(MatterSearch, ReasonForm):
    member = forms.TypedChoiceField(label="Person", coerce=int)
    field_order = ["member", "matter", "reason"]


@page(*KEEPERS, methods=("GET", "POST"))
def walls(request: HttpRequest, actor: Actor) -> HttpResponse:
    people = {member.pk: member for member in members(actor.project)}
    form = WallForm(request.POST or None)
    form.offer("member", [("", "Choose…"), *((pk, m.user.username) for pk, m in people.items())])
    if form.is_valid():
        with errors_on(form):
            given = form.cleaned_data
            keeping.screen(actor, people[given["member"]], given["matter"], given["reason"])
            messages.success(request, "The wall is up.")
            return redirect(url_for(actor, "walls"))
    search = WallFilters(request.GET)
    words = filters(search).get("q", "")
    matching = Q(member__user__username__icontains=words) | Q(matter__key__icontains=words)
    with keeping.matters_kept_by(actor) as kept:
        standing = Wall.objects.filter(matching, matter__in=kept).order_by("-id")
        changes = WallChange.objects.filter(matching, matter__in=kept).order_by("-id")
        context = {
            "page": paged(request, standing.select_related("member__user", "matter")),
            "changes": list(
                changes.select_related("member__user", "matter", "author")[:RECENT_CHANGES]
            ),
        }
    return render(request, "administration/walls.html", context | {"form": form, "search": search})


@page(*KEEPERS)
def matters(request: HttpRequest, actor: Actor) -> HttpResponse:
    typed = filters(MatterSearch(request.GET)).get("matter", "")
    with keeping.matters_kept_by(actor) as kept:
        found = kept.filter(key__icontains=typed).order_by("key")
        keys = list(found.values_list("key", flat=True)[:MOST_SUGGESTED])
    return render(request, "administration/_matters.html", {"keys": keys})


@page(*KEEPERS, methods=("POST",))
def lift(request: HttpRequest, actor: Actor, wall_id: int) -> HttpResponse:
    form = ReasonForm(request.POST)
    if not form.is_valid():
        raise BadInputError("Say why the wall is being lifted.")
    keeping.lift(actor, wall_id, form.cleaned_data["reason"])
    messages.success(request, "The wall is lifted.")
    return redirect(url_for(actor, "walls"))
