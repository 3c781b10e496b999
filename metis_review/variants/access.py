"""How a variant was made gives its answer away, so it is closed to those who may yet judge it."""

from django.db.models import Exists, OuterRef, Q, QuerySet

from metis_review.accounts.actor import Actor
from metis_review.gold.queries import valid_gold
from metis_review.records.access import visible
from metis_review.reviews.access import NEVER, answers_closed, ruling_closed
from metis_review.reviews.models import Exposure, Question
from metis_review.variants.models import Variant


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
