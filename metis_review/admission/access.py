from django.shortcuts import get_object_or_404

from metis_review.accounts.actor import Actor
from metis_review.admission import queries
from metis_review.admission.models import Admission, Batch
from metis_review.rules.authority import Action


def access_batch(actor: Actor, batch_id: int) -> Batch:
    actor.require(Action.SEAL)
    return get_object_or_404(queries.batches(actor), pk=batch_id)


def access_admission(actor: Actor, batch_id: int) -> Admission:
    actor.require(Action.SEAL)
    return get_object_or_404(queries.admissions(actor), batch_id=batch_id)
