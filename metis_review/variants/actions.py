from collections.abc import Sequence
from typing import Any

from metis_review.accounts.actor import Actor
from metis_review.database import locks
from metis_review.errors import BadInputError
from metis_review.ledger.digests import digest
from metis_review.ledger.recording import action, record
from metis_review.records.models import OTHER_PARENTS, Record
from metis_review.reviews.actions.asking import Ask, open_questions
from metis_review.reviews.models import Purpose
from metis_review.rules.authority import Action
from metis_review.variants.access import approval_scopes
from metis_review.variants.generation import Planned, may_be_parent
from metis_review.variants.models import Approval, Variant
from metis_review.variants.queries import rulings
from pipeline.contracts import Document
from pipeline.text.passages import passages_in_dispute
from pipeline.variants.contracts import Validity
from pipeline.variants.rewording import REWORD
from pipeline.variants.transformation import Transformation

KEPT_OF_KEY = 100
ONE_MATTER = "Only real records of the same matter can be joined in one test."


@action
def store_family(actor: Actor, planned: Sequence[Planned]) -> list[Variant]:
    """One variant for each plan, in order. A new doubtful one is put to a person."""
    locks.take_records(actor.project_id, {each.parent.pk for each in planned})
    variants, asks = [], []
    for each in planned:
        draft, source = each.draft, each.draft.source
        variant, is_new = store_variant(
            actor,
            each.parent,
            draft.document,
            fields=[source.field.id],
            steps=[step.step for step in draft.recipe],
            tags=draft.tags,
            effect=draft.effect.value,
            validity=draft.validity.value,
            note=draft.reason,
            inherited=list(source.allowed),
            decisive=[list(clause.span) for clause in source.deciding],
        )
        variants.append(variant)
        if is_new and draft.validity == Validity.DOUBTFUL:
            passages = passages_in_dispute(draft.document.text, source.field, [])
            note = f"This is a generated test, and it may be defective. {draft.reason}"
            asks.append(Ask(variant.record, variant.field, passages, Purpose.REQUEST, note=note))
    open_questions(actor, asks)
    return variants


@action
def store_variant(
    actor: Actor, parent: Record, document: Document, others: Sequence[Record] = (), **origin: Any
) -> tuple[Variant, bool]:
    """The variant, and whether it is new. The caller holds the lock on the parent."""
    actor.require(Action.ASK)
    if not may_be_parent(actor, parent):
        raise BadInputError("A sealed record, or one behind a wall, cannot be made into a test.")
    if any(each.matter_id != parent.matter_id or each.synthetic for each in others):
        raise BadInputError(ONE_MATTER)
    other_parents = sorted({*parent.other_parents, *(each.key for each in others)})
    content = document.model_dump(include={"text", "title", "jurisdiction", "date"})
    # The key is shown to blind reviewers and to agents, so it tells nothing of the edit.
    # A model words things anew each time, so its variant is known by what it was asked.
    made = origin["decisive"] if REWORD.step in origin.get("steps", ()) else content
    identity = digest([parent.key, parent.version, made, origin["fields"], origin.get("steps")])
    key = f"{parent.key[:KEPT_OF_KEY]}~{identity[:12]}"
    equal = Variant.objects.filter(parent=parent, record__key=key)
    if found := equal.select_related("record__matter", "parent").first():
        return found, False
    place: dict[str, Any] = {"project": actor.project, "matter": parent.matter}
    child = Record.objects.create(
        **place,
        **content,
        key=key,
        doc_type=parent.doc_type,
        source=parent.source,
        metadata={OTHER_PARENTS: other_parents} if other_parents else {},
        synthetic=True,
        stands_for_id=parent.real_id,
    )
    variant = Variant.objects.create(**place, **origin, record=child, parent=parent)
    record(actor, "variant.made", variant, [child, variant], record=child.pk, parent=parent.pk)
    return variant, True


@action
def approve(actor: Actor, transformation: Transformation, reason: str = "") -> None:
    _rule_on(actor, transformation, reason, approved=True)


@action
def withdraw(actor: Actor, transformation: Transformation, reason: str) -> None:
    """Also refuses one that was never approved. What its variants expect is then provisional."""
    if not reason.strip():
        raise BadInputError("Say why it should not be approved.")
    _rule_on(actor, transformation, reason, approved=False)


def _rule_on(actor: Actor, transformation: Transformation, reason: str, *, approved: bool) -> None:
    for scope in approval_scopes(actor, transformation):
        actor.require(Action.SET_BOUNDARY, scope)
    locks.take(locks.Lock.SETTINGS, actor.project_id)
    if rulings(actor.project_id).get(transformation.step) == approved:
        return
    approval = Approval.objects.create(
        project=actor.project,
        step=transformation.step,
        approved=approved,
        reason=reason.strip(),
        attorney=actor.reviewer.user,
        authority=actor.authority,
        simulated=actor.simulated,
    )
    record(actor, "transformation.approved" if approved else "transformation.withdrawn", approval)
