from collections.abc import Collection

from metis_review.runs.models import Attempt
from pipeline.contracts import Outcome
from pipeline.rubric import Field


def is_right(field: Field, allowed: Collection[str], attempt: Attempt) -> bool:
    if attempt.answered:
        return field.allows(allowed, attempt.label)
    return attempt.outcome == Outcome.ABSTAINED and field.abstention in allowed
