"""The first run of a project: who could answer, at what cost."""

import os
from copy import copy
from dataclasses import dataclass
from decimal import Decimal

from metis_review.accounts.actor import Actor
from metis_review.ledger.recording import action
from metis_review.records.models import Partition
from metis_review.records.queries import project_records
from metis_review.rubrics.queries import field_names
from metis_review.runs import costs
from metis_review.runs.access import access_judge
from metis_review.runs.actions.registering import allow_destination, register
from metis_review.runs.actions.running import start_run
from metis_review.runs.destinations import is_allowed
from metis_review.runs.models import Candidate, Run
from metis_review.runs.planning import plan_run
from pipeline.candidates import parse_config

MOST_RECORDS = 500
MOST_OFFERED = 6
CLAUDE = "claude"


@dataclass(frozen=True)
class Offer:
    candidate: Candidate  # Claude is saved only once it is chosen
    estimate: Decimal
    budget: Decimal
    destination: str | None
    needs_consent: bool
    missing_key: str


def first_records(actor: Actor) -> list[int]:
    records = project_records(actor).filter(matter__partition=Partition.DEVELOPMENT)
    return list(records.order_by("id").values_list("pk", flat=True)[:MOST_RECORDS])


def offers(actor: Actor, record_ids: list[int]) -> list[Offer]:
    known = Candidate.objects.filter(project=actor.project).order_by("id")
    candidates = list(known.filter(config__isnull=False)[:MOST_OFFERED])
    plan = plan_run(actor, candidates[0], cases=_cases(actor, record_ids))
    plan.total = len(plan.cases)
    if not known.filter(name=CLAUDE).exists():
        config = parse_config({"backend": "anthropic"}).model_dump(mode="json")
        candidates.append(Candidate(name=CLAUDE, config=config))
    return [_offer(actor, plan, candidate) for candidate in candidates]


@action
def start_first_run(actor: Actor, offer: Offer, record_ids: list[int]) -> Run:
    """Choosing a provider allows it, which only an admin may do. The local judge follows."""
    candidate, config = offer.candidate, offer.candidate.settings
    assert config
    if offer.needs_consent:
        allow_destination(actor, candidate.name, config)
    if candidate.pk is None:
        candidate = register(actor, Candidate, candidate.name, config)
    judges = [access_judge(actor, "local")]
    is_whole = not project_records(actor).exclude(pk__in=record_ids).exists()
    cases = None if is_whole else _cases(actor, record_ids)
    return start_run(actor, candidate, cases=cases, judges=judges)


def _cases(actor: Actor, record_ids: list[int]) -> list[tuple[int, str]]:
    fields = field_names(actor)
    return [(record_id, field) for record_id in record_ids for field in fields]


def _offer(actor: Actor, plan: Run, candidate: Candidate) -> Offer:
    run, config = copy(plan), candidate.settings
    assert config
    run.candidate = candidate
    estimate, model = costs.estimate(run), costs.paid_model(config)
    return Offer(
        candidate,
        estimate,
        costs.usual_budget(run, estimate),
        config.destination,
        needs_consent=not is_allowed(actor, config.destination),
        missing_key=model.api_key_env if model and not os.environ.get(model.api_key_env) else "",
    )
