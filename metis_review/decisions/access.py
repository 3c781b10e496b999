from django.shortcuts import get_object_or_404

from metis_review.accounts.actor import Actor
from metis_review.decisions.models import Decision
from metis_review.records.access import visible
from metis_review.reviews.access import answers_closed, ruling_closed
from metis_review.rules.authority import Action


def access_decision(actor: Actor, decision_id: int) -> Decision:
    """With `ruling_closed` and `answers_closed`, which the page must obey."""
    actor.require(Action.READ_DECISIONS)
    decisions = visible(actor, Decision.objects.select_related("record", "rubric", "question"))
    marked = decisions.annotate(
        ruling_closed=ruling_closed(actor), answers_closed=answers_closed(actor)
    )
    return get_object_or_404(marked, pk=decision_id)
