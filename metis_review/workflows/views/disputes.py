from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from metis_review.accounts.actor import Actor
from metis_review.pages.gate import page
from metis_review.reviews.models import Lane
from metis_review.rules.authority import Action
from metis_review.workflows.views import groups
from metis_review.workflows.views.desk import Desk


@page(Action.ADJUDICATE)
def disputes(request: HttpRequest, actor: Actor) -> HttpResponse:
    context = groups.overview(request, actor, Lane.ADJUDICATION, "question__dispute")
    for group in context["page"]:
        desk = Desk({"field": group["field"], "dispute": group["question__dispute"]})
        group["is_mine"] = desk.has_work_for(actor, Lane.ADJUDICATION)
    return render(request, "review/disputes.html", context)
