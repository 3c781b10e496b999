"""Mechanisms over versions."""

from django import forms
from django.contrib import messages
from django.db.models import Exists, OuterRef, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from metis_review.accounts.actor import Actor
from metis_review.escalations.actions.directing import propose_repair
from metis_review.escalations.forms import RepairForm
from metis_review.escalations.models import Escalation, Inquiry, Repair
from metis_review.escalations.queries import first_to_fail, history, inquiries, latest_inquiries
from metis_review.escalations.views.listing import matching, versions
from metis_review.pages.forms import Form, errors_on, filters
from metis_review.pages.gate import page, url_for
from metis_review.pages.paging import paged
from metis_review.rubrics.queries import current_rubric, field_names
from metis_review.rules.authority import Action
from metis_review.rules.escalation.terms import DEFECTIVE, End, Finding, Part
from metis_review.runs.access import access_candidate

SEEN_FOR_REAL = ~Q(stage=End.INVALID_TEST) & (
    Q(stage__in=DEFECTIVE)
    | Q(folded__evidence__defect_roots__gt=0)
    | Q(folded__incident=True)
    | Q(folded__unstable=True)
)


class Search(Form):
    q = forms.CharField(label="Field or tag", required=False, max_length=100)


@page(Action.READ_RESULTS)
def failures(request: HttpRequest, actor: Actor) -> HttpResponse:
    form = Search(request.GET)
    seen = Inquiry.objects.filter(SEEN_FOR_REAL, escalation=OuterRef("escalation"))
    rows = latest_inquiries(actor.project_id).filter(Exists(seen))
    rows = matching(actor, rows, filters(form).get("q", ""))
    listed = paged(request, rows.order_by("-signals", "id"))
    affected = inquiries(actor.project_id).filter(
        SEEN_FOR_REAL, escalation__in=[each.escalation_id for each in listed]
    )
    marked = history(actor.project_id)
    context = {
        "form": form,
        "page": listed,
        "rows": [
            {
                "latest": latest,
                "affected": [e for e in affected if e.escalation_id == latest.escalation_id],
                "history": (latest.escalation.field, latest.escalation.tag) in marked,
            }
            for latest in listed
        ],
        "field_names": field_names(actor),
    }
    return render(request, "escalations/failures.html", context)


@page(Action.READ_RESULTS, methods=("GET", "POST"))
def failure(request: HttpRequest, actor: Actor, escalation_id: int) -> HttpResponse:
    mechanism = get_object_or_404(Escalation, project=actor.project, pk=escalation_id)
    every = list(inquiries(actor.project_id).filter(escalation=mechanism).order_by("-candidate"))
    tried = Repair.objects.filter(inquiry__escalation=mechanism).order_by("-id")
    repairs = list(tried.select_related("inquiry__candidate", "retries__inquiry__candidate"))
    form = RepairForm(request.POST or None)
    taken = {each.inquiry.candidate.name for each in repairs}
    later = [each for each in versions(actor, first_to_fail(mechanism)) if each[0] not in taken]
    form.offer("candidate", later)
    if not any(each.inquiry.stage in DEFECTIVE for each in repairs):
        del form.fields["what_changed"]
    if form.is_valid():
        with errors_on(form):
            given = form.cleaned_data
            candidate = access_candidate(actor, given.pop("candidate"))
            repair = propose_repair(actor, mechanism, candidate, **given)
            messages.success(request, "It will be put to every case that this failure has.")
            return redirect(url_for(actor, "escalation", repair.inquiry_id))
    context = {
        "mechanism": mechanism,
        "field": current_rubric(actor).rubric.field(mechanism.field),
        "tag": actor.policy.tags.get(mechanism.tag),
        "history": any(each.leaves_history for each in every),
        "versions": [(each, _counts(each), each.state.tally(*Part).unreviewed) for each in every],
        "repairs": repairs,
        "form": form if later else None,
    }
    return render(request, "escalations/failure.html", context)


def _counts(inquiry: Inquiry) -> list[tuple[int, int, int]]:
    """Defects, the settled cases that they are among, and the cases that show nothing yet."""
    parts = (Part.LEAD, Part.VARIANT, Part.CONTROL, Part.AFFECTED, Part.COMPARISON)
    unknown = (Finding.UNANSWERED, Finding.UNDECIDED, Finding.PROVISIONAL)
    return [
        (each.count(Finding.DEFECT), each.cases - each.count(*unknown), each.count(*unknown))
        for each in map(inquiry.state.tally, parts)
    ]
