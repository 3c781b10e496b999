"""The tests that decisions ask for, and whether anyone has written them."""

from django.db.models import OuterRef, QuerySet, Subquery

from metis_review.accounts.actor import Actor
from metis_review.decisions.models import Decision
from metis_review.decisions.queries import SUPERSEDED
from metis_review.reviews.access import readable_rulings
from metis_review.rules.authority import Action
from metis_review.variants.models import Variant


def follow_ups(actor: Actor, *, written: bool | None = None) -> QuerySet[Decision]:
    """Newest first. `test_id` is the record of the first test since written by hand on its case."""
    tests = Variant.objects.filter(
        parent=OuterRef("record"),
        steps=[],
        fields__contains=[OuterRef("field")],
        created_at__gte=OuterRef("created_at"),
    )
    asking = Decision.objects.exclude(follow_up_tests="").exclude(SUPERSEDED).order_by("-id")
    first_test = Subquery(tests.order_by("id").values("record")[:1])
    found = readable_rulings(actor, asking).annotate(test_id=first_test)
    if written is not None:
        found = found.filter(test_id__isnull=not written)
    return found if actor.may(Action.READ_DECISIONS) else found.none()
