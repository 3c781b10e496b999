from django.db.models import Count, Min
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from metis_review.accounts.actor import Actor
from metis_review.pages.gate import page
from metis_review.pages.paging import paged
from metis_review.reviews import routing
from metis_review.reviews.models import Lane
from metis_review.rubrics.queries import field_names
from metis_review.rules.authority import Action
from metis_review.workflows.views.desk import Desk


@page(Action.ADJUDICATE)
def disputes(request: HttpRequest, actor: Actor) -> HttpResponse:
    groups = routing.answerable(actor, Lane.ADJUDICATION).values("field", "question__dispute")
    counted = groups.annotate(
        count=Count("id"), matters=Count("matter", distinct=True), due=Min("question__due_at")
    )
    shown = paged(request, counted.order_by("-count", "due", "field"))
    for group in shown:
        desk = Desk({"field": group["field"], "dispute": group["question__dispute"]})
        group["is_mine"] = desk.has_work_for(actor, Lane.ADJUDICATION)
    context = {"page": shown, "field_names": field_names(actor)}
    return render(request, "review/disputes.html", context)
