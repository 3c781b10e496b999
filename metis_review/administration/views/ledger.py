from typing import Any

from django import forms
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from metis_review.accounts.actor import Actor
from metis_review.accounts.queries import usernames
from metis_review.administration import verifying
from metis_review.administration.entries import MACHINES, headline, in_words, nouns
from metis_review.ledger import checkpoints, queries
from metis_review.ledger.models import ActorKind, Entry
from metis_review.pages.downloads import saved_as
from metis_review.pages.forms import Form, day, filters, on_days
from metis_review.pages.gate import page, url_for
from metis_review.pages.paging import paged
from metis_review.rules.authority import Action

LARGEST_ID = 2**63 - 1


class LedgerFilters(Form):
    action = forms.ChoiceField(label="What happened", required=False)
    who = forms.ChoiceField(required=False)
    since = day("From")
    until = day("To")
    kind = forms.ChoiceField(label="History of", required=False)
    id = forms.IntegerField(label="Its number", required=False, min_value=1, max_value=LARGEST_ID)

    def clean(self) -> None:
        if bool(self.cleaned_data.get("kind")) != bool(self.cleaned_data.get("id")):
            self.add_error("id", "Give both a kind and a number.")


@page(Action.READ_LEDGER)
def ledger(request: HttpRequest, actor: Actor) -> HttpResponse:
    kinds = nouns()
    actions = {each: headline(each) for each in queries.actions_used(actor.project_id)}
    form = LedgerFilters(request.GET)
    form.offer("action", [("", "Anything"), *sorted(actions.items(), key=lambda item: item[1])])
    people = [(ActorKind.PERSON.value, "Any person"), *usernames(actor.project).items()]
    form.offer("who", [("", "Anyone"), *people, *MACHINES.items()])
    form.offer("kind", [("", "Everything"), *sorted(kinds.items(), key=lambda item: item[1])])
    chosen = filters(form)
    found = paged(request, _matching(actor, chosen).defer("covers"))
    context: dict[str, Any] = {"form": form, "page": found, "lines": in_words(actor, found.rows)}
    if "kind" in chosen and "id" in chosen:
        context["subject"] = f"{kinds[chosen['kind']]} #{chosen['id']}"
        if chosen["kind"] == "decision" and actor.may(Action.READ_DECISIONS):
            context["decision_id"] = chosen["id"]
    return render(request, "administration/ledger.html", context | _verification(actor))


@page(Action.READ_LEDGER, methods=("GET", "POST"))
def verification(request: HttpRequest, actor: Actor) -> HttpResponse:
    if request.method == "GET":
        return render(request, "administration/_verification.html", _verification(actor))
    if "cancel" in request.POST:
        verifying.cancel_check(actor)
    else:
        brought = request.FILES.get("checkpoint")
        verifying.start_check(actor, brought.read(checkpoints.MAX_BYTES) if brought else None)
    return redirect(url_for(actor, "ledger"))


@page(Action.READ_LEDGER)
def checkpoint(request: HttpRequest, actor: Actor) -> HttpResponse:
    check = queries.latest_check(actor.project_id)
    if not check or not check.checkpoint:
        raise Http404
    name = f"{actor.project.slug}-checkpoint-{check.entries}.json"
    return HttpResponse(check.checkpoint, "application/json", headers=saved_as(name))


def _verification(actor: Actor) -> dict[str, Any]:
    running = queries.running_check(actor.project_id).first()
    return {
        "check": queries.latest_check(actor.project_id),
        "running": running,
        "checked": verifying.entries_checked(running) if running else 0,
        "length": queries.length(actor.project_id),
    }


def _matching(actor: Actor, chosen: dict[str, Any]) -> QuerySet[Entry]:
    rows = queries.entries(actor.project_id)
    if "kind" in chosen and "id" in chosen:
        rows = queries.history(actor.project_id, chosen["kind"], chosen["id"])
    if "action" in chosen:
        rows = rows.filter(action=chosen["action"])
    if who := chosen.get("who"):
        rows = rows.filter(actor_id=who) if who.isdecimal() else rows.filter(actor_kind=who)
    return rows.filter(on_days("at", chosen))
