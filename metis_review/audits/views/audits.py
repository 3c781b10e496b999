from dataclasses import asdict
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from metis_review.accounts.actor import Actor
from metis_review.audits import queries
from metis_review.audits.actions.auditing import (
    MOST_CASES,
    close_audit,
    look_at_failures,
    start_audit,
)
from metis_review.audits.frames import MOST_IN_A_MATTER, MOST_IN_ALL_MATTERS
from metis_review.audits.models import Audit
from metis_review.audits.plots import Row, intervals
from metis_review.audits.results import Result
from metis_review.formats.writing import MEDIA_TYPES, write
from metis_review.pages.downloads import saved_as
from metis_review.pages.forms import Form, errors_on, filters
from metis_review.pages.gate import page, url_for
from metis_review.pages.paging import paged
from metis_review.records.access import visible
from metis_review.reviews.access import answers_closed
from metis_review.rubrics.queries import field_names
from metis_review.rules.authority import READS_RELEASES, Action
from metis_review.runs.forms.choices import CandidateField


class AuditForm(Form):
    candidate = CandidateField(label="Version to audit", empty_label="Choose…")
    by_matter = forms.BooleanField(
        label="What to draw",
        initial=False,
        required=False,
        widget=forms.RadioSelect(
            choices=[
                (False, "Single cases, for the share of answers that are wrong"),
                (True, "Whole matters, for the share of matters with a serious failure"),
            ]
        ),
    )
    size = forms.IntegerField(
        label="How many",
        initial=60,
        min_value=1,
        max_value=MOST_CASES,
        help_text="With no error in 60, the rate is shown to be under 6%; with none in 150, 2.5%.",
    )
    strata = forms.ChoiceField(choices=Audit.Strata, required=False)
    evenly = forms.BooleanField(
        label="Draw as many from each stratum, so that small ones are seen", required=False
    )
    only_new = forms.BooleanField(
        label="Only records that arrived since this version's last audit", required=False
    )


class AuditFilter(Form):
    q = forms.CharField(label="Version", required=False)
    state = forms.ChoiceField(
        choices=[("", "Any"), ("open", "Under way"), ("done", "Concluded")], required=False
    )


@page(*READS_RELEASES, methods=("GET", "POST"))
def audits(request: HttpRequest, actor: Actor) -> HttpResponse:
    form = AuditForm(request.POST or None, initial={"candidate": request.GET.get("candidate")})
    CandidateField.offer_on(form, actor)
    if form.is_valid():
        with errors_on(form):
            return redirect(url_for(actor, "audit", start_audit(actor, **form.cleaned_data).pk))
    search = AuditFilter(request.GET)
    chosen = filters(search)
    rows = queries.project_audits(actor).filter(candidate__name__icontains=chosen.get("q", ""))
    if "state" in chosen:
        rows = rows.filter(result__isnull=chosen["state"] == "open")
    context = {"new": form, "form": search, "page": paged(request, rows)}
    return render(request, "audits/list.html", context)


@page(*READS_RELEASES)
def audit(request: HttpRequest, actor: Actor, audit_id: int) -> HttpResponse:
    """No figure is shown before the end: its moving would tell a reviewer the machine's answer."""
    audit = get_object_or_404(queries.project_audits(actor), pk=audit_id)
    names = field_names(actor) if audit.strata == Audit.Strata.FIELD else {}
    names[""] = "Not stated" if audit.strata else "All"
    context: dict[str, Any] = {
        "audit": audit,
        "names": names,
        "most_in_a_matter": MOST_IN_A_MATTER,
        "most_in_all": MOST_IN_ALL_MATTERS,
    }
    if hasattr(audit, "result"):
        found = Result.model_validate(audit.result.content)
        context |= {"found": found, "plot": _plot(audit, found, names)}
        context |= _failures(request, actor, audit, found)
    elif hasattr(audit, "frame"):
        context |= {
            "progress": queries.progress(audit.labelling),
            "stranded": queries.count_stranded(actor, audit.labelling),
            "not_run": queries.count_not_run(audit),
        }
    return render(request, "audits/audit.html", context)


def _plot(audit: Audit, found: Result, names: dict[str, str]) -> dict[str, Any]:
    rows = [
        (f"{'Matters' if audit.by_matter else 'Cases'} with a serious failure", found.serious),
        ("Cases wrong, and not flagged", found.unflagged),
        ("Cases wrong or unanswered", found.estimate),
        *((f"– {names.get(name, name)}", estimate) for name, estimate in found.strata),
    ]
    return intervals([Row(name, asdict(estimate)) for name, estimate in rows])


def _failures(request: HttpRequest, actor: Actor, audit: Audit, found: Result) -> dict[str, Any]:
    failed = queries.failed_cases(actor, audit)
    readable = set(failed.exclude(answers_closed(actor)).values_list("pk", flat=True))
    listed = paged(request, [each for each in found.failures if each.drawn_id in readable])
    cases = failed.select_related("record", "matter", "label").defer(
        "record__text", "label__evidence"
    )
    by_id = cases.in_bulk([each.drawn_id for each in listed])
    return {
        "page": listed,
        "failures": [(by_id[each.drawn_id], each) for each in listed],
        "closed": failed.count() - len(readable),
        "field_names": field_names(actor),
    }


@page(Action.READ_RESULTS, methods=("POST",))
def look(request: HttpRequest, actor: Actor, audit_id: int) -> HttpResponse:
    concluded = queries.project_audits(actor).filter(result__isnull=False)
    look_at_failures(actor, get_object_or_404(concluded, pk=audit_id))
    return redirect(url_for(actor, "audit", audit_id) + "#failures")


@page(Action.AUDIT, methods=("POST",))
def close(request: HttpRequest, actor: Actor, audit_id: int) -> HttpResponse:
    close_audit(actor, get_object_or_404(queries.project_audits(actor), pk=audit_id))
    messages.success(request, "The audit is closed. Cases with no label count as unknown.")
    return redirect(url_for(actor, "audit", audit_id))


@page(*READS_RELEASES)
def sample(request: HttpRequest, actor: Actor, audit_id: int) -> StreamingHttpResponse:
    audit = get_object_or_404(queries.project_audits(actor), pk=audit_id)
    columns = ("record", "field", "stratum", "probability")
    cases = visible(actor, audit.labelling.cases.order_by("id"))
    found = cases.values_list("record__key", *columns[1:])
    rows = [dict(zip(columns, row, strict=True)) for row in found]
    headers = {"Content-Type": MEDIA_TYPES["csv"]} | saved_as(f"audit-{audit.pk}.csv")
    return StreamingHttpResponse(write(rows, columns, "csv"), headers=headers)
