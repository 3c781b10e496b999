"""What someone could usefully do next, other than answer a question. Home lists these."""

from collections.abc import Callable, Iterable

from metis_review.accounts.actor import Actor
from metis_review.escalations import steps as escalations
from metis_review.pages.steps import Step
from metis_review.releases import attention
from metis_review.reports import first_steps, oversight
from metis_review.rules.authority import Action
from metis_review.variants.steps import approval_steps

# Each is offered to those who may do its action, in this order. They run on every visit to Home.
SUGGESTIONS: list[tuple[Action, Callable[[Actor], Iterable[Step]]]] = [
    (Action.IMPORT_RECORDS, first_steps.record_steps),
    (Action.RUN, first_steps.run_steps),
    (Action.ADJUDICATE, escalations.to_sign),
    (Action.RUN, escalations.history_touched),
    (Action.RUN, escalations.to_repair),
    (Action.SET_BOUNDARY, first_steps.calibration_steps),
    (Action.SET_BOUNDARY, approval_steps),
    (Action.VERIFY, attention.labelling_steps),
    (Action.RELEASE, attention.release_steps),
    (Action.SEAL, attention.custody_steps),
    (Action.AUDIT, attention.audit_steps),
    (Action.MANAGE_PEOPLE, oversight.team_steps),
    (Action.READ_LEDGER, oversight.ledger_steps),
]


def next_steps(actor: Actor) -> list[Step]:
    return [step for needs, suggest in SUGGESTIONS if actor.may(needs) for step in suggest(actor)]
