from typing import Any

from django import forms
from django.contrib.postgres.expressions import ArraySubquery
from django.db.models import F, Func, IntegerField, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from metis_review.accounts.actor import Actor
from metis_review.accounts.models import Reading
from metis_review.accounts.queries import usernames
from metis_review.pages.forms import Form, day, filters, on_days
from metis_review.pages.gate import page
from metis_review.pages.paging import paged
from metis_review.records.access import visible, visible_matters
from metis_review.records.models import Record
from metis_review.rules.authority import Action

MOST_NAMED = 3
OPERATOR = "operator"
REVIEWING = "Review screen"
HOW = {
    "record": "Record's page",
    "record_text": "Whole text",
    "record_original": "Download of the original",
    "record_page": "Picture of a page",
    "records": "Search results",
    "newest": "Home",
    "sealed_inputs": "Download of a sealed batch",
    **dict.fromkeys(("review", "lock", "finish", "postpone", "bring_back"), REVIEWING),
}


class ReadingFilters(Form):
    q = forms.CharField(label="Id of a record or matter", required=False)
    who = forms.ChoiceField(required=False)
    since = day("From")
    until = day("To")


@page(Action.READ_LEDGER, Action.MANAGE_PEOPLE)
def readings(request: HttpRequest, actor: Actor) -> HttpResponse:
    names = usernames(actor.project)
    form = ReadingFilters(request.GET)
    form.offer("who", [("", "Anyone"), *names.items(), (OPERATOR, "The command line")])
    rows = _matching(actor, filters(form)).values(
        *("at", "user_id", "by_token", "how"),
        first=F("record_ids")[:MOST_NAMED],
        count=Func("record_ids", function="cardinality", output_field=IntegerField()),
    )
    found = paged(request, rows)
    named = Record.objects.filter(pk__in=[pk for row in found for pk in row["first"]])
    keys = dict(visible(actor, named).values_list("pk", "key"))
    lines = [
        row
        | {
            "who": names.get(row["user_id"], "The command line"),
            "how": HOW.get(row["how"], row["how"].replace("_", " ")),
            "keys": (shown := [keys[pk] for pk in row["first"] if pk in keys]),
            "more": row["count"] - len(shown),
        }
        for row in found
    ]
    context = {"form": form, "page": found, "lines": lines}
    return render(request, "administration/readings.html", context)


def _matching(actor: Actor, chosen: dict[str, Any]) -> QuerySet[Reading]:
    rows = Reading.objects.filter(project_id=actor.project_id).order_by("-at")
    if who := chosen.get("who"):
        rows = rows.filter(user_id=None if who == OPERATOR else who)
    rows = rows.filter(on_days("at", chosen))
    if key := chosen.get("q"):
        matters = list(visible_matters(actor).filter(key=key))
        meant = visible(actor, Record.objects.filter(Q(key=key) | Q(matter__in=matters)))
        # No index has this order, so PostgreSQL cannot choose to walk the whole log for it.
        newest_first = (F("id") + 0).desc()
        return rows.filter(record_ids__overlap=ArraySubquery(meant.values("pk"))).order_by(
            newest_first
        )
    return rows
