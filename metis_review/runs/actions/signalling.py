from collections.abc import Iterable, Mapping, Sequence

from metis_review.accounts.actor import Actor
from metis_review.ledger.recording import action, record
from metis_review.rules.signals import Doubt
from metis_review.runs.models import Attempt, Inspection, Signal
from pipeline.contracts import Check


@action
def store_checks(actor: Actor, checks: Mapping[Attempt, Sequence[Check]]) -> None:
    """The caller holds the locks on the records. An attempt is inspected once."""
    done = set(Inspection.objects.filter(attempt__in=checks).values_list("attempt_id", flat=True))
    new = Inspection.objects.bulk_create(
        Inspection(
            **attempt.same_case(),
            attempt=attempt,
            results=[check.model_dump(mode="json", exclude_defaults=True) for check in results],
        )
        for attempt, results in checks.items()
        if attempt.pk not in done
    )
    if new:
        record(actor, "attempts.checked", actor.project, new, checked=len(new))


@action
def raise_signals(actor: Actor, doubts: Iterable[tuple[Attempt, Doubt]]) -> None:
    """The caller holds the locks on the records. A doubt that is already a signal adds nothing."""
    wanted = {(attempt.pk, d.kind.value, d.source): (attempt, d) for attempt, d in doubts}
    raised = Signal.objects.filter(attempt_id__in={attempt_id for attempt_id, _, _ in wanted})
    known = set(raised.values_list("attempt_id", "kind", "source"))
    new = Signal.objects.bulk_create(
        Signal(
            **attempt.same_case(),
            attempt=attempt,
            kind=doubt.kind.value,
            source=doubt.source,
            detail=doubt.detail,
            tags=list(doubt.tags),
            severity=doubt.severity.value,
        )
        for key, (attempt, doubt) in wanted.items()
        if key not in known
    )
    if new:
        record(actor, "signals.raised", actor.project, new, raised=len(new))
