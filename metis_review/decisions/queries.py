from collections.abc import Iterable

from django.db.models import QuerySet

from metis_review.decisions.models import Decision
from metis_review.reviews.models import Judgment


def judgments_behind(decisions: Iterable[Decision]) -> QuerySet[Judgment]:
    """The final judgments that the decisions rest on, each with its initial one."""
    ids = [pk for decision in decisions for pk in decision.judgment_ids]
    finals = Judgment.objects.filter(pk__in=ids)
    return finals.select_related("initial", "reviewer", "authority").order_by("id")
