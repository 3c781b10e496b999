"""How a variant was made gives its answer away, so it is closed to those who may yet judge it."""

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.shortcuts import get_object_or_404

from metis_review.accounts.actor import Actor
from metis_review.gold.queries import current_gold, valid_gold
from metis_review.records.access import visible
from metis_review.reviews.access import NEVER, answers_closed, ruling_closed
from metis_review.reviews.models import Exposure, Question
from metis_review.rubrics.queries import current_rubric
from metis_review.rules.authority import Action, Scope
from metis_review.variants.models import Variant
from metis_review.variants.queries import Expectation, expectation
from pipeline.variants.transformation import Transformation


def origin_closed(actor: Actor) -> Q:
    """A condition on variants: may the actor not yet see the edit, its name or its expectation?"""
    if not actor.judges:
        return NEVER
    asked = Question.objects.filter(record_id=OuterRef("record_id"), state=Question.State.OPEN)
    parent = {"record_id": OuterRef("parent_id"), "field": OuterRef("fields__0")}
    # Without gold, a generated edit follows what a machine answered and cited on the parent.
    shows_a_machines_answer = Q(
        ~Exists(Exposure.objects.filter(person_id=actor.user_id, **parent)),
        ~Exists(valid_gold(actor).filter(**parent).exclude(ruling_closed(actor))),
        author=None,
    )
    return Q(Exists(asked.filter(answers_closed(actor)))) | shows_a_machines_answer


def readable_variants(actor: Actor) -> QuerySet[Variant]:
    """Those whose origin the actor may see, ready to be shown as diffs."""
    rows = visible(actor, Variant.objects.exclude(origin_closed(actor)))
    return rows.select_related("record", "parent")


def access_variant(actor: Actor, record_id: int) -> Variant:
    """Ask `closed_because_of` before showing how it was made."""
    variants = Variant.objects.select_related("record", "parent", "matter", "author")
    return get_object_or_404(visible(actor, variants), record_id=record_id)


def closed_because_of(actor: Actor, variant: Variant) -> Question | None:
    """The case on which the actor must lock or look before the variant's origin opens to them."""
    if readable_variants(actor).filter(pk=variant.pk).exists():
        return None
    asked = Question.objects.filter(record_id=variant.record_id, state=Question.State.OPEN)
    return asked.filter(answers_closed(actor)).first() or Question(
        **variant.parent.case(variant.field)
    )


def readable_expectation(actor: Actor, variant: Variant, field_id: str) -> Expectation:
    """It follows from gold, and so is closed wherever that gold is."""
    gold = current_gold(actor).filter(record__in=[variant.record, variant.parent], field=field_id)
    if not actor.may(Action.READ_DECISIONS) or gold.filter(ruling_closed(actor)).exists():
        return Expectation(None, True, "It follows from a ruling that is closed to you.")
    return expectation(variant, field_id)


def approval_scopes(actor: Actor, transformation: Transformation) -> list[Scope]:
    """An approval holds for every field, so authority over some of them is not enough."""
    tags, fields = transformation.tags, current_rubric(actor).rubric.fields
    return [Scope(field.id, tags=tags, severity=actor.policy.severity_of(tags)) for field in fields]


def may_approve(actor: Actor, transformation: Transformation) -> bool:
    return all(actor.may(Action.SET_BOUNDARY, s) for s in approval_scopes(actor, transformation))
