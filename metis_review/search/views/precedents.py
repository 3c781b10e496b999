from typing import Any

from django import forms
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone

from metis_review.accounts.actor import Actor
from metis_review.pages.forms import day
from metis_review.pages.gate import page
from metis_review.rubrics.queries import current_rubric, field_names
from metis_review.rules.authority import Action
from metis_review.search.forms import SearchForm, short_text
from metis_review.search.keys import decision_text
from metis_review.search.queries import find_precedents

STATES = [("", "Any"), ("force", "In force"), ("superseded", "Superseded"), ("expired", "Expired")]


class PrecedentSearch(SearchForm):
    facet_names = ("field", "tag", "rule", "jurisdiction")

    field = forms.ChoiceField(required=False)
    tag = forms.ChoiceField(required=False)
    rule = forms.ChoiceField(required=False)
    jurisdiction = short_text("Jurisdiction")
    dated = day("Applies to a record of")
    state = forms.ChoiceField(label="Standing", required=False, choices=STATES)


@page(Action.READ_DECISIONS)
def precedents(request: HttpRequest, actor: Actor) -> HttpResponse:
    form = PrecedentSearch(request.GET)
    rules = current_rubric(actor).rubric.rules
    form.offer("field", [("", "Any"), *field_names(actor).items()])
    for name, known in (
        ("tag", [*actor.policy.tags, *(tag for rule in rules for tag in rule.tags)]),
        ("rule", [rule.id for rule in rules]),
    ):
        # An old decision links to a rule or a tag that the rubric may no longer have.
        offered = dict.fromkeys(["", *known, request.GET.get(name, "")])
        form.offer(name, [(each, each or "Any") for each in offered])
    wanted, facets, chosen = form.criteria()
    found = find_precedents(actor, wanted, facets, _such_that(chosen), form.start())
    context = {
        "form": form,
        "is_search": bool(chosen),
        "is_narrowed": bool(chosen.keys() - {"q"}),
        "found": found,
        "rows": [(each, wanted.snippet(decision_text(each))) for each in found],
        "field_names": field_names(actor),
    }
    return render(request, "search/precedents.html", context)


def _such_that(chosen: dict[str, Any]) -> Q:
    superseded, expired = Q(superseded=True), Q(expires_on__lte=timezone.localdate())
    states = {"force": ~superseded & ~expired, "superseded": superseded, "expired": expired}
    condition = states.get(chosen.get("state", ""), Q())
    if dated := chosen.get("dated"):
        condition &= ~Q(applies_from__gt=dated) & ~Q(applies_until__lt=dated)
    return condition
