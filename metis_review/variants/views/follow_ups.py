from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from metis_review.accounts.actor import Actor
from metis_review.pages.forms import Form, filters
from metis_review.pages.gate import page
from metis_review.pages.paging import paged
from metis_review.rubrics.queries import field_names
from metis_review.rules.authority import Action
from metis_review.variants.follow_ups import follow_ups


class FollowUpFilters(Form):
    q = forms.CharField(label="Words", required=False, max_length=200)
    state = forms.ChoiceField(
        choices=[("", "Any"), ("open", "To write"), ("written", "Written")], required=False
    )
    decision = forms.IntegerField(min_value=1, max_value=10**17, required=False)


@page(Action.READ_RECORDS)
def follow_up_tests(request: HttpRequest, actor: Actor) -> HttpResponse:
    form = FollowUpFilters(request.GET)
    wanted = filters(form)
    rows = follow_ups(actor, written=wanted["state"] == "written" if "state" in wanted else None)
    rows = rows.filter(follow_up_tests__icontains=wanted.get("q", ""))
    if "decision" in wanted:
        rows = rows.filter(pk=wanted["decision"])
    listed = paged(request, rows.select_related("record").defer("record__text"))
    context = {"form": form, "page": listed, "field_names": field_names(actor)}
    return render(request, "variants/follow_ups.html", context)
