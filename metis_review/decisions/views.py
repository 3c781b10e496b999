from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from metis_review.accounts.actor import Actor
from metis_review.decisions.access import access_decision
from metis_review.decisions.models import Decision
from metis_review.decisions.queries import judgments_behind
from metis_review.pages.gate import page
from metis_review.pages.paging import paged
from metis_review.reviews.access import readable_rulings
from metis_review.rubrics.queries import field_names
from metis_review.rules.authority import Action


@page(Action.READ_DECISIONS)
def decisions(request: HttpRequest, actor: Actor) -> HttpResponse:
    rows = readable_rulings(actor, Decision.objects.select_related("record").defer("record__text"))
    context = {"page": paged(request, rows.order_by("-id")), "field_names": field_names(actor)}
    return render(request, "decisions/list.html", context)


@page(Action.READ_DECISIONS)
def decision(request: HttpRequest, actor: Actor, decision_id: int) -> HttpResponse:
    found = access_decision(actor, decision_id)
    context = {
        "decision": found,
        "field": found.rubric.rubric.field(found.field),
        "judgments": judgments_behind([found]),
        "successor": Decision.objects.filter(supersedes=found).first(),
    }
    return render(request, "decisions/decision.html", context)
