"""The one way in which an inquiry's state changes."""

from metis_review.accounts.actor import Actor
from metis_review.accounts.models import PolicyVersion
from metis_review.database import locks
from metis_review.escalations.models import Disposition, Escalation, Inquiry, Step
from metis_review.escalations.queries import inquiries
from metis_review.ledger.recording import action, record
from metis_review.rules.escalation import machine
from metis_review.rules.escalation.events import Event, Inherited, Signed, Started
from metis_review.rules.escalation.state import State
from metis_review.rules.escalation.terms import DEFECTIVE, End
from metis_review.runs.models import Candidate
from pipeline.tags import Severity


def lock(actor: Actor) -> None:
    locks.take(locks.Lock.ESCALATIONS, actor.project_id)


@action
def take_step(actor: Actor, inquiry: Inquiry, event: Event, reason: str = "") -> State:
    """An event that changes nothing is not kept, so taking a step twice takes it once."""
    lock(actor)
    inquiry.refresh_from_db(fields=["folded", "steps_taken", "leaves_history"])
    before = inquiry.state
    after = machine.step(before, event)
    if after == before:
        return after
    inquiry.steps_taken += 1
    step = Step.objects.create(
        project=actor.project,
        inquiry=inquiry,
        number=inquiry.steps_taken,
        content=event.model_dump(mode="json"),
        policy=actor.in_force(PolicyVersion),
    )
    record(actor, "escalation.stepped", inquiry, [step], scope=after.scope.value)
    if after.end and (isinstance(event, Signed) or _ends_anew(before, after)):
        _dispose(actor, inquiry, step, after, reason)
    inquiry.folded, inquiry.stage = after.model_dump(mode="json"), after.stage.value
    inquiry.severity, inquiry.hold = after.severity.value, next(map(str, after.holds), "")
    inquiry.save(
        update_fields=["folded", "steps_taken", "stage", "severity", "hold", "leaves_history"]
    )
    return after


@action
def inquiry_into(actor: Actor, candidate: Candidate, field: str, tag: str) -> Inquiry:
    """A new one inherits the floors that earlier candidates have set."""
    lock(actor)
    escalation, _ = Escalation.objects.get_or_create(project=actor.project, field=field, tag=tag)
    inquiry, new = inquiries(actor.project_id).get_or_create(
        project=actor.project, escalation=escalation, candidate=candidate
    )
    if new:
        record(actor, "escalation.opened", inquiry, candidate=candidate.pk)
        inherit(actor, inquiry)
    return inquiry


@action
def inherit(actor: Actor, inquiry: Inquiry) -> None:
    mechanism = inquiry.escalation
    earlier = inquiries(actor.project_id).filter(candidate__lt=inquiry.candidate_id)
    states = [each.state for each in earlier.filter(escalation=mechanism)]
    carried = [state for state in states if state.started and state.end != End.INVALID_TEST]
    inherited = Inherited(
        # E3 belongs to the version that was to repair it. Another must earn it anew.
        scope=min(2, max((state.scope for state in carried), default=0)),
        severity=max((s.severity for s in carried), key=lambda s: s.rank, default=Severity.LOW),
        history=earlier.filter(escalation__tag=mechanism.tag, leaves_history=True).exists(),
        changed=any(state.end in DEFECTIVE for state in carried),
    )
    take_step(actor, inquiry, inherited)
    if carried:
        take_step(actor, inquiry, Started())


def _ends_anew(before: State, after: State) -> bool:
    return before.end != after.end or before.signed != after.signed or before.scope != after.scope


def _dispose(actor: Actor, inquiry: Inquiry, step: Step, state: State, reason: str) -> None:
    assert state.end
    assert state.evidence
    found = None if state.signed else machine.ending(state)
    disposition = Disposition.objects.create(
        project=actor.project,
        inquiry=inquiry,
        step=step,
        end=state.end.value,
        scope=state.scope.value,
        basis=state.evidence.basis,
        reason=f"{found.because.capitalize()}." if found else reason,
        signer_id=actor.user_id if state.signed else None,
        authority=actor.authority,
        simulated=actor.simulated,
    )
    record(actor, "escalation.ended", disposition, inquiry=inquiry.pk)
    severe = state.severity.rank >= Severity.HIGH.rank
    inquiry.leaves_history = state.end in DEFECTIVE and (
        severe or state.widespread or state.changed
    )
