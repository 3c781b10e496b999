"""What people do to an escalation."""

from collections.abc import Collection

from metis_review.accounts.actions import set_policy
from metis_review.accounts.actor import Actor
from metis_review.accounts.models import PolicyVersion
from metis_review.errors import BadInputError
from metis_review.escalations.actions.joining import suspect
from metis_review.escalations.actions.stepping import inquiry_into, lock, take_step
from metis_review.escalations.models import Escalation, Exhibit, Incident, Inquiry, Repair
from metis_review.escalations.queries import basis_of, first_to_fail
from metis_review.ledger.recording import action, record
from metis_review.records.access import visible
from metis_review.records.models import Record
from metis_review.reviews.actions.judging import look
from metis_review.reviews.statements import canonical_values
from metis_review.rubrics.queries import current_rubric, field_named
from metis_review.rules.authority import Action
from metis_review.rules.escalation import events, machine
from metis_review.rules.escalation.terms import DEFECTIVE, End, Part
from metis_review.rules.failure_tags import Tag
from metis_review.rules.policy import Policy
from metis_review.runs.models import Candidate
from pipeline.tags import Severity, worst


@action
def report_incident(
    actor: Actor,
    record_key: str,
    field: str,
    candidate: Candidate,
    tag: str,
    description: str,
    *,
    severity: Severity = Severity.LOW,
    answer: str = "",
) -> Incident:
    """It needs no reproduction, and is at least as severe as its tag. Sent twice, it is one."""
    actor.require(Action.ASK)
    if not description.strip():
        raise BadInputError("Say what happened.")
    if tag not in actor.policy.tags:
        raise BadInputError(f"There is no tag “{tag}”. There are: {', '.join(actor.policy.tags)}.")
    real = Record.objects.filter(synthetic=False, matter__purged=False)
    subject = visible(actor, real.filter(key=record_key)).first()
    if subject is None:
        raise BadInputError(f"There is no real record “{record_key}”. Import it first.")
    definition = field_named(current_rubric(actor).rubric, field)
    severity = worst([severity, actor.policy.tags[tag].severity])
    inquiry = inquiry_into(actor, candidate, definition.id, tag)
    incident, new = Incident.objects.get_or_create(
        **subject.case(definition.id),
        inquiry=inquiry,
        severity=severity.value,
        description=description.strip(),
        answer=canonical_values(definition, (answer,))[0] if answer.strip() else "",
        reporter_id=actor.user_id,
    )
    if new:
        record(actor, "incident.reported", incident, inquiry=inquiry.pk)
        suspect(inquiry, [subject.pk])
        add_exhibits(actor, inquiry, {Part.LEAD: [subject]})
        take_step(actor, inquiry, events.Signalled(severity=severity, incident=True))
    return incident


@action
def add_exhibits(actor: Actor, inquiry: Inquiry, records: dict[Part, list[Record]]) -> None:
    lock(actor)
    mechanism = inquiry.escalation
    known = set(mechanism.exhibits.values_list("part", "record"))
    wanted = {(part.value, each.pk): each for part, some in records.items() for each in some}
    new = Exhibit.objects.bulk_create(
        Exhibit(
            **each.case(mechanism.field),
            escalation=mechanism,
            part=key[0],
            chosen_for_id=inquiry.candidate_id,
        )
        for key, each in wanted.items()
        if key not in known
    )
    if new:
        record(actor, "escalation.cases_added", inquiry, new, added=len(new))


@action
def start(actor: Actor, escalation: Escalation) -> None:
    """Takes it out of the queue, for every candidate, whether or not its turn has come."""
    actor.require(Action.ASK)
    for inquiry in escalation.inquiries.order_by("candidate"):
        take_step(actor, inquiry, events.Started())


@action
def look_at(actor: Actor, escalation: Escalation, record_ids: Collection[int]) -> None:
    """Gives up being blind on these of its cases."""
    for exhibit in visible(actor, escalation.exhibits.filter(record__in=record_ids)):
        look(actor, exhibit)


@action
def renew_budget(actor: Actor, inquiry: Inquiry) -> None:
    """More compute, never more repeats: no answer that was given is asked for again."""
    actor.require(Action.RUN)
    lock(actor)
    Inquiry.objects.filter(pk=inquiry.pk).update(runs=[])
    record(actor, "escalation.budget_renewed", inquiry)


@action
def propose_repair(
    actor: Actor,
    escalation: Escalation,
    candidate: Candidate,
    description: str,
    *,
    retries: Repair | None = None,
    what_changed: str = "",
) -> Repair:
    actor.require(Action.RUN)
    lock(actor)
    if not (description := description.strip()):
        raise BadInputError("Say what the repair changes.")
    if candidate.pk <= first_to_fail(escalation):
        raise BadInputError("A repair is a later version than the one that failed. Register it.")
    tried = Repair.objects.filter(inquiry__escalation=escalation)
    if tried.filter(inquiry__candidate=candidate).exists():
        raise BadInputError(f"“{candidate.name}” has already been proposed as a repair of this.")
    rejected = tried.filter(inquiry__stage__in=DEFECTIVE).order_by("id")
    if (retries := retries or rejected.last()) and not what_changed.strip():
        raise BadInputError(
            f"The repair in “{retries.inquiry.candidate.name}” was rejected. "
            "Say what has changed since, so that this is not the same trial again."
        )
    inquiry = inquiry_into(actor, candidate, escalation.field, escalation.tag)
    repair = Repair.objects.create(
        project=actor.project,
        inquiry=inquiry,
        description=description,
        retries=retries,
        what_changed=what_changed.strip(),
        author_id=actor.user_id,
    )
    record(actor, "repair.proposed", repair, inquiry=inquiry.pk)
    take_step(actor, inquiry, events.RepairProposed())
    return repair


@action
def sign(actor: Actor, inquiry: Inquiry, end: End, reason: str, *, seen: int) -> None:
    """`seen` is the number of steps that the signer had before them."""
    lock(actor)
    inquiry.refresh_from_db()
    actor.require(Action.ADJUDICATE, inquiry.scope)
    state = inquiry.state
    if not reason.strip():
        raise BadInputError("Give your reason, and say how far it reaches.")
    if refusal := machine.refusal(state, end):
        raise BadInputError(refusal)
    assert state.evidence
    if seen != inquiry.steps_taken or state.evidence.basis != basis_of(actor, inquiry):
        raise BadInputError("The evidence has changed since you opened this page. Read it again.")
    if state.signed and state.end == end:
        raise BadInputError(f"It is already signed as {end}.")
    take_step(actor, inquiry, events.Signed(end=end), reason.strip())


@action
def set_tag(actor: Actor, tag: Tag, reason: str) -> None:
    """Adds a tag or changes one, in a new version of the policy."""
    lines = [each.line for each in {**actor.policy.tags, tag.name: tag}.values()]
    policy = Policy.model_validate(actor.policy.model_dump() | {"failure_tags": lines})
    set_policy(actor, policy, reason, based_on=actor.in_force(PolicyVersion).number)
