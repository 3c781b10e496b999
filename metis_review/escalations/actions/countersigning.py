from metis_review.accounts.actor import Actor
from metis_review.escalations.actions.stepping import lock
from metis_review.escalations.models import Disposition, Envelope
from metis_review.ledger.recording import action, record
from metis_review.rules.escalation.terms import Scope

PAYLOAD_TYPE = "application/vnd.metis-review.disposition+json"


@action
def countersign(actor: Actor) -> None:
    """Binds each new disposition to its exact candidate and evidence, for outsiders to check."""
    lock(actor)
    bare = Disposition.objects.filter(project=actor.project, envelope=None).order_by("id")
    for each in bare.select_related("inquiry__escalation", "inquiry__candidate", "signer"):
        envelope = Envelope.objects.create(
            project=actor.project, disposition=each, content=_signed(actor, each)
        )
        record(actor, "disposition.countersigned", envelope, disposition=each.pk)


def _signed(actor: Actor, disposition: Disposition) -> str:
    from metis_review.manifests.envelopes import sign
    from metis_review.manifests.key_store import KeyStore

    inquiry = disposition.inquiry
    statement = {
        "project": actor.project.slug,
        "field": inquiry.escalation.field,
        "tag": inquiry.escalation.tag,
        "candidate": {"name": inquiry.candidate.name, "digest": inquiry.candidate.config_digest},
        "scope": Scope(disposition.scope).name,
        "end": disposition.end,
        "basis": disposition.basis,
        "signer": disposition.signer.username if disposition.signer else None,
        "simulated": disposition.simulated,
        "at": disposition.created_at.isoformat(),
        "record": disposition.digest(),
    }
    return sign(statement, PAYLOAD_TYPE, KeyStore.current().signing_key()).decode()
