from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render

from metis_review.accounts.actor import Actor
from metis_review.escalations import wording
from metis_review.escalations.access import access_inquiry, readable_cases, signals_in_sight
from metis_review.escalations.actions import directing
from metis_review.escalations.dossier import Dossier
from metis_review.escalations.exports import needed_file
from metis_review.escalations.forms import SignForm
from metis_review.escalations.models import Envelope
from metis_review.escalations.queries import basis_of, release_suite
from metis_review.pages.downloads import download, saved_as
from metis_review.pages.forms import errors_on
from metis_review.pages.gate import go_back, page
from metis_review.reviews.access import readable_answers
from metis_review.rules.authority import JUDGING, Action
from metis_review.rules.escalation import machine
from metis_review.rules.escalation.terms import BATCH, SLICE, End, Finding, Part, Scope
from metis_review.runs.models import Signal
from metis_review.variants.access import readable_variants

PARTS = {Scope.E0: (Part.LEAD,), Scope.E1: BATCH, Scope.E2: SLICE, Scope.E3: ()}
PART_NAMES = {
    Part.LEAD: "Where it was seen",
    Part.ROOT: "The records that were edited",
    Part.VARIANT: "Edited copies",
    Part.CONTROL: "Copies with an edit that should not matter",
    Part.AFFECTED: "Records with the same answer",
    Part.COMPARISON: "Records with another answer",
}
MOST_EDITS = 30


@page(Action.READ_RESULTS, methods=("GET", "POST"))
def escalation(request: HttpRequest, actor: Actor, inquiry_id: int) -> HttpResponse:
    inquiry = access_inquiry(actor, inquiry_id)
    state = inquiry.state
    ends = [end for end in End if not machine.refusal(state, end)]
    form = SignForm(request.POST or None, initial={"seen": inquiry.steps_taken})
    offered = End if request.POST else ends
    form.offer(
        "end", [(end.value, f"{end.capitalize()}: {wording.SIGNING[end]}") for end in offered]
    )
    if form.is_valid():
        with errors_on(form):
            given = form.cleaned_data
            directing.sign(actor, inquiry, End(given["end"]), given["reason"], seen=given["seen"])
            messages.success(request, f"Signed for {inquiry.candidate.name} as {given['end']}.")
            return redirect(request.path)
        form.data = request.POST.dict() | {"seen": inquiry.steps_taken}  # they now see it anew
        state = inquiry.state
    dossier = Dossier(actor, inquiry)
    readable = readable_cases(actor, inquiry.escalation)
    signed = inquiry.dispositions.select_related("signer", "envelope").order_by("-id")
    context = {
        "inquiry": inquiry,
        "state": state,
        "field": dossier.field,
        "tag": actor.policy.tags.get(dossier.tag),
        "doing": wording.STAGES.get(state.stage),
        "holds": [(hold, wording.REMEDIES[hold]) for hold in state.holds],
        "stale": state.evidence and state.evidence.basis != basis_of(actor, inquiry),
        "scopes": [_scope(dossier, scope, readable) for scope in Scope],
        "closed": len(dossier.items.keys() - readable),
        "may_open": any(_decided_but_closed(dossier, readable)),
        "suite": state.scope == Scope.E3 and release_suite(actor, inquiry.candidate),
        "raised": signals_in_sight(actor, inquiry),
        "signals": _signals_on_leads(dossier),
        "incidents": readable_answers(actor, inquiry.incidents.select_related("reporter")),
        "timeline": list(wording.timeline(inquiry.steps.order_by("number")))[::-1],
        "dispositions": signed,
        "form": form if ends and actor.may(Action.ADJUDICATE, inquiry.scope) else None,
    }
    return render(request, "escalations/escalation.html", context)


@page(Action.READ_RESULTS)
def edits(request: HttpRequest, actor: Actor, inquiry_id: int) -> HttpResponse:
    inquiry = access_inquiry(actor, inquiry_id)
    items, readable = Dossier(actor, inquiry).items, readable_cases(actor, inquiry.escalation)
    variants = readable_variants(actor).filter(record__in=readable).order_by("id")[:MOST_EDITS]
    context = {"edits": [(each, items[each.record_id]) for each in variants]}
    return render(request, "escalations/_edits.html", context)


@page(Action.ASK, methods=("POST",))
def start(request: HttpRequest, actor: Actor, inquiry_id: int) -> HttpResponse:
    directing.start(actor, access_inquiry(actor, inquiry_id).escalation)
    return go_back(request, actor)


@page(Action.RUN, methods=("POST",))
def renew(request: HttpRequest, actor: Actor, inquiry_id: int) -> HttpResponse:
    directing.renew_budget(actor, access_inquiry(actor, inquiry_id))
    messages.success(request, "It has a fresh budget, and will try again.")
    return go_back(request, actor)


@page(*JUDGING, methods=("POST",))
def look(request: HttpRequest, actor: Actor, inquiry_id: int) -> HttpResponse:
    inquiry = access_inquiry(actor, inquiry_id)
    closed = _decided_but_closed(Dossier(actor, inquiry), readable_cases(actor, inquiry.escalation))
    directing.look_at(actor, inquiry.escalation, closed)
    return go_back(request, actor)


@page(Action.RUN)
def needed(request: HttpRequest, actor: Actor, inquiry_id: int) -> HttpResponseBase:
    candidate = access_inquiry(actor, inquiry_id).candidate
    return download(needed_file(actor, candidate), f"needed-by-{candidate.name}.jsonl")


@page(Action.READ_RESULTS)
def signed(request: HttpRequest, actor: Actor, disposition_id: int) -> HttpResponse:
    envelope = get_object_or_404(Envelope, project=actor.project, disposition=disposition_id)
    headers = saved_as(f"disposition-{disposition_id}.json")
    return HttpResponse(envelope.content, "application/json", headers=headers)


def _signals_on_leads(dossier: Dossier) -> list[str]:
    leads = [item.record.pk for item in dossier.of(Part.LEAD)]
    raised = Signal.objects.filter(
        attempt__candidate=dossier.inquiry.candidate,
        attempt__record__in=leads,
        attempt__field=dossier.field.id,
        tags__contains=[dossier.tag],
    )
    details = (
        readable_answers(dossier.actor, raised).order_by("id").values_list("detail", flat=True)
    )
    return list(dict.fromkeys(details))


def _decided_but_closed(dossier: Dossier, readable: set[int]) -> list[int]:
    return [
        pk for pk, item in dossier.items.items() if item.reference.decided and pk not in readable
    ]


def _scope(dossier: Dossier, scope: Scope, readable: set[int]) -> dict[str, Any]:
    state = dossier.inquiry.state
    parts = [
        {
            "name": PART_NAMES[part],
            "cases": len(items),
            "findings": [(each, count) for each in Finding if (count := tally.count(each))],
            "items": [item for item in items if item.record.pk in readable],
        }
        for part in PARTS[scope]
        if (items := dossier.of(part)) and (tally := state.tally(part))
    ]
    return {
        "scope": scope,
        "name": scope.name,
        "words": scope.words,
        "about": wording.SCOPES[scope],
        "because": dict(state.widenings).get(scope),
        "reached": scope <= state.scope,
        "parts": parts,
    }
