from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from metis_review.accounts.actor import Actor
from metis_review.errors import BadInputError
from metis_review.records.access import visible
from metis_review.rules.authority import Action
from metis_review.runs.models import Attempt, Candidate, Judge, M, Run


def access_candidate(actor: Actor, name: str) -> Candidate:
    return _named(actor, Candidate, name)


def access_judge(actor: Actor, name: str) -> Judge:
    return _named(actor, Judge, name)


def _named(actor: Actor, kind: type[M], name: str) -> M:
    actor.require(Action.READ_RESULTS)
    machines = kind._default_manager.filter(project=actor.project)
    if machine := machines.filter(name=name).first():
        return machine
    known = ", ".join(machines.order_by("name").values_list("name", flat=True))
    raise BadInputError(f"There is no {kind.__name__.lower()} “{name}”. There are: {known}.")


def access_machine(actor: Actor, kind: type[M], machine_id: int) -> M:
    actor.require(Action.READ_RESULTS)
    return get_object_or_404(kind, project=actor.project, pk=machine_id)


def access_attempt(actor: Actor, attempt_id: int) -> Attempt:
    """It may still be closed to someone who judges: see `reviews.access.closed_to`."""
    actor.require(Action.READ_RESULTS)
    attempts = Attempt.objects.select_related("candidate", "record", "inspection")
    return get_object_or_404(visible(actor, attempts.defer("record__text")), pk=attempt_id)


def project_runs(actor: Actor) -> QuerySet[Run]:
    """Never a sealed run: even its progress and cost say something of sealed matters."""
    runs = Run.objects.filter(project=actor.project, sealed=False).defer("cases")
    return runs.select_related("candidate", "judge", "rival")


def access_run(actor: Actor, run_id: int) -> Run:
    actor.require(Action.READ_RESULTS)
    return get_object_or_404(project_runs(actor), pk=run_id)
