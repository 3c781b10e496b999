from metis_review.reviews.models.answers import (
    RESPONSE_NAMES,
    Draft,
    DrawnTime,
    Exposure,
    Judgment,
    Stage,
    Testimony,
)
from metis_review.reviews.models.questions import (
    LANES,
    UNTIL_THE_TRIAL_ENDS,
    Embargo,
    Lane,
    Postponement,
    Purpose,
    Question,
    Recusal,
    Slot,
)

__all__ = [
    "LANES",
    "RESPONSE_NAMES",
    "UNTIL_THE_TRIAL_ENDS",
    "Draft",
    "DrawnTime",
    "Embargo",
    "Exposure",
    "Judgment",
    "Lane",
    "Postponement",
    "Purpose",
    "Question",
    "Recusal",
    "Slot",
    "Stage",
    "Testimony",
]
