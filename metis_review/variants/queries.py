from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from django.db.models import Q, QuerySet

from metis_review.accounts.actor import Actor
from metis_review.decisions.models import Standing
from metis_review.gold.models import GoldVersion
from metis_review.gold.queries import gold_by_case
from metis_review.records.models import Record
from metis_review.records.queries import project_records
from metis_review.rubrics.models import RubricVersion
from metis_review.variants.models import Approval, Variant
from pipeline.contracts import Evidence, Span
from pipeline.quotes import locate_all
from pipeline.rubric import Field
from pipeline.variants.catalog import TRANSFORMATIONS
from pipeline.variants.contracts import Effect, Validity, expected
from pipeline.variants.transformation import Transformation, overlap

RECENT = 500
# No check of words can show that the rest of a record leaves a question open.
ONLY_A_PERSON_CAN_TELL = (Effect.ABSTAINS, Effect.UNKNOWN)


@dataclass(frozen=True)
class Expectation:
    """The answers that are right for a variant. A provisional one confirms no defect."""

    allowed: tuple[str, ...] | None
    provisional: bool
    basis: str


def rulings(project_id: int) -> dict[str, bool]:
    """For each version of a transformation that an attorney has ruled on: is it approved?"""
    approvals = Approval.objects.filter(project_id=project_id).order_by("id")
    return dict(approvals.values_list("step", "approved"))


def approved_steps(project_id: int) -> set[str]:
    return {step for step, approved in rulings(project_id).items() if approved}


def recent_variants(project_id: int) -> QuerySet[Variant]:
    return Variant.objects.filter(project_id=project_id).order_by("-id")[:RECENT]


def awaiting_approval(project_id: int) -> list[Transformation]:
    """Those that nobody has ruled on, though that would settle what recent variants expect."""
    recent = recent_variants(project_id).values_list("steps", "validity", "effect")
    needed = {
        step
        for steps, validity, effect in recent
        if validity == Validity.VALID and effect not in ONLY_A_PERSON_CAN_TELL
        for step in steps
    }
    needed -= rulings(project_id).keys()
    return [each for each in TRANSFORMATIONS.values() if each.step in needed]


def made_by(transformation: Transformation) -> Q:
    """A condition on variants, for any version of the transformation."""
    versions = range(1, transformation.version + 1)
    return Q(steps__overlap=[replace(transformation, version=each).step for each in versions])


def ancestors(variant: Variant) -> list[Record]:
    """From the real record down to the variant's parent."""
    line = [variant.parent]
    while line[0].synthetic:
        line.insert(0, Variant.objects.select_related("parent").get(record=line[0]).parent)
    return line


def real_records_beside(actor: Actor, record: Record) -> QuerySet[Record]:
    """The others of its matter, without their text."""
    others = project_records(actor).filter(matter=record.matter_id).exclude(pk=record.real_id)
    return others.defer("text", "metadata").order_by("id")


def expectation(variant: Variant, field_id: str = "") -> Expectation:
    return expectations([variant], field_id)[variant.pk]


def expectations(variants: Sequence[Variant], field_id: str = "") -> dict[int, Expectation]:
    """By variant id, for variants of one project. Without a field, for each one's own."""
    if not variants:
        return {}
    project_id = variants[0].project_id
    rubric = RubricVersion.objects.filter(project_id=project_id).latest("number").rubric
    fields = {field.id: field for field in rubric.fields}
    approved = approved_steps(project_id)
    gold = gold_by_case({pk for each in variants for pk in (each.record_id, each.parent_id)})
    found = {}
    for variant in variants:
        name = field_id or variant.field
        own, parents = (gold.get((pk, name)) for pk in (variant.record_id, variant.parent_id))
        if own and not own.expired:
            found[variant.pk] = _judged(own)
        elif name in fields and name in variant.fields:
            valid = parents if parents and parents.valid else None
            found[variant.pk] = _inherited(variant, fields[name], valid, approved)
        else:
            found[variant.pk] = Expectation(None, True, "It was not made to test this field.")
    return found


def decisive_spans(text: str, gold: GoldVersion) -> list[Span]:
    return locate_all(text, map(Evidence.model_validate, gold.evidence))


def _judged(gold: GoldVersion) -> Expectation:
    if gold.standing == Standing.ANSWERED:
        return Expectation(tuple(gold.allowed), False, "A person has judged this variant.")
    return Expectation(None, False, f"{gold.said}.")


def _inherited(
    variant: Variant, field: Field, gold: GoldVersion | None, approved: Collection[str]
) -> Expectation:
    if variant.validity == Validity.INVALID:
        return Expectation(None, True, "It is a test of invalid input.")
    allowed = expected(field, Effect(variant.effect), gold.allowed if gold else variant.inherited)
    if allowed is None or not variant.steps:
        return Expectation(allowed, True, "Nobody has judged this variant yet.")
    if variant.validity == Validity.DOUBTFUL:
        return Expectation(allowed, True, "It is doubtful, and nobody has judged it yet.")
    if variant.effect in ONLY_A_PERSON_CAN_TELL:
        return Expectation(allowed, True, "Another passage may still answer. A person must judge.")
    if gold is None:
        return Expectation(allowed, True, "Nobody has decided the case that it was made from.")
    if variant.effect != Effect.SAME and not _edits_what_decided(variant, gold):
        return Expectation(allowed, True, "People decided the parent on other grounds.")
    if not set(variant.steps).issubset(approved):
        return Expectation(allowed, True, "No attorney has approved the transformation.")
    return Expectation(allowed, False, "The transformation is approved, and the parent has gold.")


def _edits_what_decided(variant: Variant, gold: GoldVersion) -> bool:
    """A variant may have been made from a machine's answer, which people later overruled."""
    edited = [Span(*span) for span in variant.decisive]
    return set(variant.inherited) == set(gold.allowed) and all(
        any(overlap(span, each) for each in edited)
        for span in decisive_spans(variant.parent.text, gold)
    )
