"""Every step of some attempts, oldest first. Attempts never change, so a log only ever grows."""

from collections.abc import Iterator

from django.db.models import F, QuerySet

from metis_review.accounts.actor import Actor
from metis_review.reviews.access import readable_answers
from metis_review.rules.authority import Action
from metis_review.runs.models import Attempt
from pipeline.l4 import audit

BATCH = 200


def audit_log(actor: Actor, attempts: QuerySet[Attempt]) -> Iterator[str]:
    """Whole lines. Cases that are closed to the actor are left out."""
    actor.require(Action.READ_RESULTS)
    named = readable_answers(actor, attempts).annotate(
        key=F("record__key"), by=F("candidate__name")
    )
    last = 0
    while batch := list(named.filter(pk__gt=last).order_by("id")[:BATCH]):
        yield "".join(
            line
            for attempt in batch
            for line in audit.write(
                attempt.key,
                attempt.answer(),
                candidate=attempt.by,
                run=attempt.run_id,
                repeat=attempt.repeat,
                at=attempt.created_at.isoformat(),
            )
        )
        last = batch[-1].pk
