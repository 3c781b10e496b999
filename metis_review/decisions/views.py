from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from metis_review.accounts.actor import Actor
from metis_review.decisions.access import access_decision
from metis_review.decisions.models import Decision
from metis_review.decisions.queries import SUPERSEDED, judgments_behind, rests_on_one_attorney
from metis_review.pages.gate import page
from metis_review.rubrics.queries import current_rubric
from metis_review.rules.authority import Action

DUTIES = {
    Action.VERIFY: "Answered the question",
    Action.SECOND: "Gave the second judgment",
    Action.APPLY_RULE: "Applied the rule",
    Action.ADJUDICATE: "Adjudicated",
}


@page(Action.READ_DECISIONS)
def decision(request: HttpRequest, actor: Actor, decision_id: int) -> HttpResponse:
    found = access_decision(actor, decision_id)
    then, now = found.rubric.rubric, current_rubric(actor).rubric
    judgments = list(judgments_behind([found]))
    context = {
        "decision": found,
        "field": then.field(found.field),
        "rules": [rule for rule in then.rules if rule.id in found.rules],
        "rubric_has_changed": then.standard(found.field) != now.standard(found.field),
        "judgments": judgments,
        "duties": DUTIES,
        "one_attorney": rests_on_one_attorney(found, judgments),
        "superseded": Decision.objects.filter(SUPERSEDED, pk=found.pk).exists(),
        "successor": Decision.objects.filter(supersedes=found).first(),
    }
    return render(request, "decisions/decision.html", context)
