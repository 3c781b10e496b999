from typing import cast

from django import forms
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import render

from metis_review.accounts.actor import Actor
from metis_review.accounts.queries import usernames
from metis_review.administration import reading_log
from metis_review.formats.writing import Format, write
from metis_review.pages.downloads import FORMATS, table_download
from metis_review.pages.forms import Form, day, filters
from metis_review.pages.gate import page
from metis_review.pages.paging import paged
from metis_review.rules.authority import Action

MOST_NAMED = 3


class ReadingFilters(Form):
    q = forms.CharField(label="Id of a record or matter", required=False)
    who = forms.ChoiceField(required=False)
    since = day("From")
    until = day("To")


@page(Action.READ_LEDGER, Action.MANAGE_PEOPLE)
def readings(request: HttpRequest, actor: Actor) -> HttpResponseBase:
    names = usernames(actor.project)
    form = ReadingFilters(request.GET)
    operator = (reading_log.OPERATOR, reading_log.OPERATORS_NAME)
    form.offer("who", [("", "Anyone"), *names.items(), operator])
    rows = reading_log.matching(actor, filters(form))
    if (wanted := cast(Format, request.GET.get("format"))) in FORMATS:
        content = write(reading_log.every_line(actor, rows), reading_log.COLUMNS, wanted)
        return table_download(content, wanted, actor.project.slug, "readings")
    found = paged(request, reading_log.naming(rows, MOST_NAMED))
    lines = list(reading_log.in_words(actor, found.rows, names))
    context = {"form": form, "page": found, "lines": lines, "formats": FORMATS}
    return render(request, "administration/readings.html", context)
