from django.shortcuts import get_object_or_404

from metis_review.accounts.actor import Actor
from metis_review.escalations.models import Escalation, Inquiry
from metis_review.escalations.queries import inquiries
from metis_review.reviews.access import readable_answers
from metis_review.rules.authority import Action


def access_inquiry(actor: Actor, inquiry_id: int) -> Inquiry:
    actor.require(Action.READ_RESULTS)
    return get_object_or_404(inquiries(actor.project_id), pk=inquiry_id)


def readable_cases(actor: Actor, escalation: Escalation) -> set[int]:
    """By record. Even that a case is among them would tell a reviewer why it was chosen."""
    return set(readable_answers(actor, escalation.exhibits.all()).values_list("record", flat=True))
