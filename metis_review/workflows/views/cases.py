from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from metis_review.accounts.actor import Actor
from metis_review.pages.gate import go_back, page
from metis_review.records.access import access_record
from metis_review.releases.models import Evidence
from metis_review.reviews.actions import judging
from metis_review.reviews.models import Question
from metis_review.rubrics.queries import current_rubric, field_named
from metis_review.rules.authority import JUDGING, Action
from metis_review.workflows.asking import recheck_broken, request_review


@page(*JUDGING, methods=("POST",))
def look(request: HttpRequest, actor: Actor, record_id: int, field: str) -> HttpResponse:
    field_id = field_named(current_rubric(actor).rubric, field).id
    judging.look(actor, Question(**access_record(actor, record_id).case(field_id)))
    return go_back(request, actor)


@page(Action.ASK, methods=("POST",))
def ask(request: HttpRequest, actor: Actor, record_id: int, field: str) -> HttpResponse:
    field_id = field_named(current_rubric(actor).rubric, field).id
    reason = request.POST.get("reason", "").replace("\0", "")
    request_review(actor, access_record(actor, record_id), field_id, reason)
    messages.success(request, "It is in the queue as a required question.")
    return go_back(request, actor)


@page(Action.ASK, methods=("POST",))
def recheck(request: HttpRequest, actor: Actor, evidence_id: int) -> HttpResponse:
    ours = Evidence.objects.filter(candidate__project=actor.project, kind=Evidence.Kind.REGRESSION)
    recheck_broken(actor, get_object_or_404(ours, pk=evidence_id))
    messages.success(request, "Each is in the queue as a required question.")
    return go_back(request, actor)
