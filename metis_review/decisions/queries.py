from collections.abc import Iterable, Sequence

from django.db.models import Q, QuerySet

from metis_review.decisions.models import Decision
from metis_review.reviews.models import Judgment
from metis_review.rules.authority import Role

# A condition on decisions. An imported label takes a decision's place as a later decision does.
SUPERSEDED = Q(successor__isnull=False) | Q(gold__successor__isnull=False)


def judgments_behind(decisions: Iterable[Decision]) -> QuerySet[Judgment]:
    """The final judgments that the decisions rest on, each with its initial one."""
    ids = [pk for decision in decisions for pk in decision.judgment_ids]
    finals = Judgment.objects.filter(pk__in=ids)
    return finals.select_related("initial", "reviewer", "authority").order_by("id")


def rests_on_one_attorney(decision: Decision, judgments: Sequence[Judgment]) -> bool:
    """An attorney decided, and whoever else judged the case is none."""
    attorneys = {each.reviewer_id for each in judgments if each.role == Role.ATTORNEY}
    deciding = {each.reviewer_id for each in judgments if each.pk == decision.decided_by_id}
    return len(judgments) > 1 and attorneys == deciding
