from metis_review.accounts.actor import Actor
from metis_review.database.prepared import insert
from metis_review.decisions.models import Decision, Ruling
from metis_review.gold.models import GoldVersion
from metis_review.ledger.recording import action, record

# A version takes over all of the ruling, but has its own identity and its own line of descent.
OWN = {"created_at", "salt", "supersedes_id"}
SHARED = [field.attname for field in Ruling._meta.fields if field.attname not in OWN]


@action
def promote(
    actor: Actor, decision: Decision, previous: GoldVersion | None, reason: str
) -> GoldVersion:
    """The caller holds the lock on the record."""
    version = GoldVersion(
        **{name: getattr(decision, name) for name in SHARED},
        decision=decision,
        supersedes=previous,
        number=previous.number + 1 if previous else 1,
        reason=reason if previous else "",
    )
    insert(version)
    record(actor, "gold.versioned", version, decision=decision.pk, number=version.number)
    return version
