from datetime import datetime

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from metis_review.accounts.actor import Actor
from metis_review.pages.gate import page
from metis_review.priorities.models import Priority, Reordering
from metis_review.priorities.queries import minutes_this_week, readable_priority
from metis_review.records.access import access_record
from metis_review.reviews.routing import team_grants
from metis_review.rules.authority import JUDGING, Action
from metis_review.rules.shares import Budget, Share
from metis_review.runs.models import Candidate


@page(Action.READ_RESULTS, *JUDGING)
def priority(request: HttpRequest, actor: Actor, record_id: int, field: str) -> HttpResponse:
    """A fragment, fetched when opened. To someone who is still blind, all cases look alike."""
    found = readable_priority(actor, Priority(**access_record(actor, record_id).case(field)))
    reasons = found.reasons if found else []
    context = {
        "priority": found,
        "reasons": [each | {"at": datetime.fromisoformat(each["at"])} for each in reasons],
        "index": sum(reason["points"] for reason in reasons),
        "share": Share(found.because).purpose if found and found.because else "",
    }
    return render(request, "priorities/_reasons.html", context)


@page(Action.READ_RESULTS, Action.MANAGE_POLICY)
def queue_order(request: HttpRequest, actor: Actor) -> HttpResponse:
    spent, wanted = minutes_this_week(actor), actor.policy.candidate_under_review
    weekly = sum(
        member.weekly_minutes
        for member, grants in team_grants(actor).items()
        if any(grant.action in JUDGING for grant in grants)
    )
    context = {
        "state": Reordering.objects.filter(project=actor.project).first(),
        "sought": Candidate.objects.filter(project=actor.project, name=wanted).first(),
        "weekly": weekly,
        "spent": spent[None],
        "shares": [
            (share.purpose, 100 * part, round(part * weekly), spent[share])
            for share, part in Budget.under(actor.policy).reserved.items()
        ],
    }
    return render(request, "priorities/order.html", context)
