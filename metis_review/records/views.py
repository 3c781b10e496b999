from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from metis_review.accounts.actor import Actor
from metis_review.pages.gate import page
from metis_review.pages.paging import paged
from metis_review.records.access import access_record
from metis_review.records.queries import project_records
from metis_review.records.typesetting import typeset
from metis_review.rules.authority import JUDGING, Action


@page(Action.READ_RECORDS)
def records(request: HttpRequest, actor: Actor) -> HttpResponse:
    rows = project_records(actor).select_related("matter").defer("text").order_by("id")
    return render(request, "records/list.html", {"page": paged(request, rows)})


@page(Action.READ_RECORDS, *JUDGING)
def whole_text(request: HttpRequest, actor: Actor, record_id: int) -> HttpResponse:
    record = typeset(access_record(actor, record_id))
    return render(request, "records/_text.html", {"record": record})
