"""How long the team takes over a question."""

from metis_review.accounts.actor import Actor
from metis_review.reviews.models import Judgment, Stage

USUAL_MINUTES = {Stage.INITIAL: 2, Stage.FINAL: 1}
FEWEST_TIMED, MOST_TIMED = 21, 200


def minutes_for(actor: Actor, stage: Stage) -> float:
    """The mean of their latest answers, once there are enough."""
    timed = Judgment.objects.filter(project=actor.project, stage=stage, active_seconds__gt=0)
    seconds = list(timed.order_by("-id").values_list("active_seconds", flat=True)[:MOST_TIMED])
    return (
        sum(seconds) / len(seconds) / 60 if len(seconds) >= FEWEST_TIMED else USUAL_MINUTES[stage]
    )
