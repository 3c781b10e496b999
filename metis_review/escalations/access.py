from django.shortcuts import get_object_or_404

from metis_review.accounts.actor import Actor
from metis_review.escalations.models import Inquiry
from metis_review.escalations.queries import inquiries
from metis_review.rules.authority import Action


def access_inquiry(actor: Actor, inquiry_id: int) -> Inquiry:
    actor.require(Action.READ_RESULTS)
    return get_object_or_404(inquiries(actor.project_id), pk=inquiry_id)
