from datetime import timedelta

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone

from metis_review.accounts.actor import Actor
from metis_review.pages.forms import Form, filters
from metis_review.pages.gate import page
from metis_review.reports.agreement import blind_agreement
from metis_review.reports.team import cost, overdue, reviewers
from metis_review.rules.authority import Action

USUAL_DAYS = 30
PERIODS = {7: "Last 7 days", 30: "Last 30 days", 90: "Last 90 days", 36_500: "All time"}


class Period(Form):
    days = forms.TypedChoiceField(label="Period", choices=list(PERIODS.items()), coerce=int)


@page(Action.MANAGE_PEOPLE)
def team(request: HttpRequest, actor: Actor) -> HttpResponse:
    days = filters(Period(request.GET)).get("days", USUAL_DAYS)
    since = timezone.now() - timedelta(days=days)
    by_tag, by_roles = blind_agreement(actor, since)
    people = reviewers(actor, since)
    context = {
        "form": Period({"days": days}),
        "by_tag": by_tag,
        "by_roles": by_roles,
        "reviewers": people,
        "cost": cost(actor, since, people),
        "misled": sum(each.towards_wrong_machine for each in people if not each.simulated),
        "overdue": [group | {"duty": Action(group["duty"])} for group in overdue(actor)],
    }
    return render(request, "administration/team.html", context)
