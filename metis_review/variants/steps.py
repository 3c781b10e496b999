"""What Home suggests to an attorney."""

from collections.abc import Iterator

from metis_review.accounts.actor import Actor
from metis_review.pages.gate import url_for
from metis_review.pages.steps import Step
from metis_review.variants.access import may_approve
from metis_review.variants.queries import awaiting_approval


def approval_steps(actor: Actor) -> Iterator[Step]:
    waiting = [each for each in awaiting_approval(actor.project_id) if may_approve(actor, each)]
    if waiting:
        others = f", and {len(waiting) - 1} more" if waiting[1:] else ""
        yield Step(
            f"Approve a way of making tests: “{waiting[0].name}”{others}",
            "Until you do, a wrong answer to one of its variants confirms no defect.",
            "See examples",
            url_for(actor, "transformation", waiting[0].id),
        )
