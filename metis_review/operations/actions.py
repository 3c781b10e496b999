from metis_review.accounts.actor import Actor
from metis_review.ledger.recording import action, record
from metis_review.rules.authority import Action
from metis_review.work import actions as work


@action
def retry_failed_work(actor: Actor, kind: str = "") -> int:
    """Of one kind, or of all."""
    if not actor.may(Action.MANAGE_POLICY):
        actor.require(Action.RUN)
    if retried := work.retry(actor.project_id, kind):
        record(actor, "work.retried", actor.project, retried=retried)
    return retried
