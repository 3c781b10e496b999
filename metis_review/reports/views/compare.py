import json
from collections.abc import Iterator, Sequence
from typing import Any

from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from more_itertools import chunked, flatten

from metis_review.accounts.actor import Actor
from metis_review.errors import BadInputError
from metis_review.pages.downloads import download
from metis_review.pages.forms import errors_on
from metis_review.pages.gate import page
from metis_review.pages.paging import paged
from metis_review.reports.clusters import account_for
from metis_review.reports.comparison import Comparison
from metis_review.reports.figures import Report, figures
from metis_review.reports.pairs import Change, Pairing
from metis_review.reviews.access import readable_answers
from metis_review.rubrics.queries import field_names
from metis_review.rules.authority import Action
from metis_review.runs.forms.runs import CompareForm
from metis_review.runs.models import Attempt
from metis_review.runs.queries import with_answers

CASES_PER_PAGE = 25
CASES_PER_QUERY = 500


@page(Action.READ_RESULTS)
def compare(request: HttpRequest, actor: Actor) -> HttpResponse:
    latest = list(with_answers(actor.project_id)[:2])
    if len(latest) < 2:
        return render(request, "runs/compare.html")
    usual = {"candidate": latest[0].name, "incumbent": latest[1].name}
    form = CompareForm(actor, usual | request.GET.dict())
    context: dict[str, Any] = {"form": form}
    if form.is_valid():
        pairing = _pairing(actor, form)
        ids = (pairing.incumbent.pk, pairing.candidate.pk, int(pairing.use_gold))
        context["figures"] = counted = figures(actor, Report.COMPARISON, *ids)
        if counted.ready:
            context |= _cases(request, actor, counted.value)
            if named := form.cleaned_data["cluster"]:
                with errors_on(form):
                    context["cluster"] = account_for(pairing, counted.value, named)
    return render(request, "runs/compare.html", context)


def _cases(request: HttpRequest, actor: Actor, comparison: Comparison) -> dict[str, Any]:
    change = "fixed" if request.GET.get("list") == "fixed" else "broke"
    listed = comparison.listed[change]
    readable = _readable(actor, listed)
    return {
        "comparison": comparison,
        "change": change,
        "page": paged(request, readable, CASES_PER_PAGE),
        "withheld": len(listed) - len(readable),
        "unlisted": comparison.count(change) - len(listed),
        "field_names": field_names(actor),
    }


@page(Action.READ_RESULTS)
def download_changes(request: HttpRequest, actor: Actor) -> StreamingHttpResponse:
    form = CompareForm(actor, request.GET)
    if not form.is_valid():
        raise BadInputError("Choose two different candidates that have answers.")
    pairing = _pairing(actor, form)

    def lines() -> Iterator[str]:
        for some in chunked(flatten(pairing.changes()), CASES_PER_QUERY):
            yield "".join(json.dumps(each.as_json()) + "\n" for each in _readable(actor, some))

    return download(lines(), f"{pairing.incumbent.name}-to-{pairing.candidate.name}.jsonl")


def _pairing(actor: Actor, form: CompareForm) -> Pairing:
    chosen = form.cleaned_data
    return Pairing(actor, chosen["incumbent"], chosen["candidate"], use_gold=not chosen["against"])


def _readable(actor: Actor, changes: Sequence[Change]) -> list[Change]:
    attempts = Attempt.objects.filter(pk__in=[change.attempt_id for change in changes])
    ids = set(readable_answers(actor, attempts).values_list("id", flat=True))
    return [change for change in changes if change.attempt_id in ids]
