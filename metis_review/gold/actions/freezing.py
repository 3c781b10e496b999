from django.utils import timezone

from metis_review.accounts.actor import Actor
from metis_review.database import locks
from metis_review.database.custody import custody
from metis_review.errors import BadInputError
from metis_review.gold.models import Snapshot
from metis_review.gold.queries import last_version_id, project_snapshots
from metis_review.ledger.recording import action, record
from metis_review.rubrics.queries import current_rubric
from metis_review.rules.authority import Action


@action
def take_snapshot(actor: Actor, name: str, reason: str = "") -> Snapshot:
    """Sealed gold is frozen too, and is read from the snapshot only in custody."""
    actor.require(Action.FREEZE_GOLD)
    if not name.strip():
        raise BadInputError("Give the snapshot a name, such as “Before the March release”.")
    # Waits for gold that is being written, whose lower id would otherwise join the snapshot later.
    locks.take(locks.Lock.CASES, actor.project_id)
    with custody():
        last = last_version_id(actor)
    previous = project_snapshots(actor).first()
    snapshot = Snapshot.objects.create(
        project=actor.project,
        number=previous.number + 1 if previous else 1,
        name=name.strip(),
        reason=reason,
        last_version_id=last,
        day=timezone.localdate(),
        rubric=current_rubric(actor),
        author_id=actor.user_id,
    )
    record(actor, "snapshot.taken", snapshot, number=snapshot.number)
    return snapshot
