from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from metis_review.accounts.actor import Actor
from metis_review.gold.queries import current_gold
from metis_review.pages.gate import page
from metis_review.pages.paging import paged
from metis_review.reviews.access import ruling_closed
from metis_review.rubrics.queries import field_names
from metis_review.rules.authority import Action


@page(Action.READ_DECISIONS)
def gold(request: HttpRequest, actor: Actor) -> HttpResponse:
    rows = current_gold(actor).select_related("record").defer("record__text")
    rows = rows.annotate(closed=ruling_closed(actor)).order_by("-id")
    context = {"page": paged(request, rows), "field_names": field_names(actor)}
    return render(request, "gold/list.html", context)
