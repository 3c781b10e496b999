from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from metis_review.accounts.actor import Actor
from metis_review.pages.forms import Form, filters
from metis_review.pages.gate import page
from metis_review.pages.paging import MOST_COUNTED
from metis_review.reports.figures import Report, figures
from metis_review.reports.team import overdue
from metis_review.rules.authority import Action

USUAL_DAYS = 30
PERIODS = {7: "Last 7 days", 30: "Last 30 days", 90: "Last 90 days", 36_500: "All time"}


class Period(Form):
    days = forms.TypedChoiceField(label="Period", choices=list(PERIODS.items()), coerce=int)


@page(Action.MANAGE_PEOPLE)
def team(request: HttpRequest, actor: Actor) -> HttpResponse:
    days = filters(Period(request.GET)).get("days", USUAL_DAYS)
    late = [group | {"duty": Action(group["duty"])} for group in overdue(actor)]
    context = {
        "form": Period({"days": days}),
        "figures": figures(actor, Report.TEAM, days),
        "overdue": late,
        "more_overdue": sum(group["count"] for group in late) >= MOST_COUNTED,
    }
    return render(request, "administration/team.html", context)
