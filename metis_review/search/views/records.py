from typing import Any

from django import forms
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from metis_review.accounts.actor import Actor
from metis_review.pages.forms import day
from metis_review.pages.gate import page
from metis_review.pages.paging import paged
from metis_review.records.models import Partition
from metis_review.records.queries import project_records
from metis_review.rules.authority import Action
from metis_review.search.finding import PAGE_SIZE
from metis_review.search.forms import SearchForm, short_text
from metis_review.search.indexing import is_indexing
from metis_review.search.queries import find_records

DATES = {"since": "date__gte", "until": "date__lte"}


class RecordSearch(SearchForm):
    facet_names = ("matter", "doc_type", "jurisdiction", "partition")

    matter = short_text("Matter")
    doc_type = short_text("Type")
    jurisdiction = short_text("Jurisdiction")
    partition = forms.ChoiceField(required=False, choices=Partition.listed())
    since = day("Dated from")
    until = day("To")


@page(Action.READ_RECORDS)
def records(request: HttpRequest, actor: Actor) -> HttpResponse:
    form = RecordSearch(request.GET)
    wanted, facets, chosen = form.criteria()
    context: dict[str, Any] = {"form": form, "is_narrowed": bool(chosen.keys() - {"q"})}
    if chosen:
        dated = Q(**{lookup: chosen[name] for name, lookup in DATES.items() if name in chosen})
        found = find_records(actor, wanted, facets, dated, form.start())
        context |= {
            "found": found,
            "rows": [(each, wanted.typed and wanted.snippet(each.text)) for each in found],
            "is_indexing": is_indexing(actor),
        }
    else:  # needs no index, so an import shows at once
        rows = project_records(actor).select_related("matter").defer("text", "metadata")
        listed = paged(request, rows.order_by("id"), PAGE_SIZE)
        context |= {"page": listed, "rows": [(each, None) for each in listed]}
    return render(request, "search/records.html", context)
