from django.db.models import Exists, OuterRef
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone

from metis_review.accounts.actor import Actor
from metis_review.pages.gate import page, url_for
from metis_review.records.access import visible
from metis_review.releases.attention import labelling_steps
from metis_review.reviews import queries
from metis_review.reviews.access import access_question
from metis_review.reviews.actions import leasing
from metis_review.reviews.inbox import waiting_for
from metis_review.reviews.models import Draft, Postponement
from metis_review.rubrics.queries import field_names
from metis_review.rules.authority import JUDGING

LISTED = 50


@page()
def inbox(request: HttpRequest, actor: Actor) -> HttpResponse:
    mine = {"reviewer_id": actor.user_id, "question__state": "open"}
    postponed = Postponement.objects.filter(until__gt=timezone.now(), **mine)
    drafts = Draft.objects.filter(~Exists(postponed.filter(question=OuterRef("question"))), **mine)
    context = {
        "waiting": waiting_for(actor),
        "steps": list(labelling_steps(actor)),
        "minutes_left": queries.minutes_left(actor),
        "field_names": field_names(actor),
    } | {
        name: visible(actor, rows).select_related("record").defer("record__text")[:LISTED]
        for name, rows in (("postponed", postponed), ("drafts", drafts))
    }
    return render(request, "review/inbox.html", context)


@page(*JUDGING, methods=("POST",))
def bring_back(request: HttpRequest, actor: Actor, question_id: int) -> HttpResponse:
    leasing.bring_back(actor, access_question(actor, question_id))
    return redirect(url_for(actor, "review", question=question_id))
