from django.shortcuts import get_object_or_404

from metis_review.accounts.actor import Actor
from metis_review.errors import BadInputError
from metis_review.rules.authority import Action
from metis_review.runs.models import Candidate, Run


def access_candidate(actor: Actor, name: str) -> Candidate:
    actor.require(Action.READ_RESULTS)
    candidates = Candidate.objects.filter(project=actor.project)
    try:
        return candidates.get(name=name)
    except Candidate.DoesNotExist:
        known = ", ".join(candidates.order_by("name").values_list("name", flat=True))
        raise BadInputError(f"There is no candidate “{name}”. There are: {known}.") from None


def access_run(actor: Actor, run_id: int) -> Run:
    actor.require(Action.READ_RESULTS)
    return get_object_or_404(
        Run.objects.select_related("candidate"), project=actor.project, pk=run_id
    )
