"""What a drawn case needs next. No machine's answer is an input, so none can steer its label."""

from collections.abc import Sequence
from dataclasses import dataclass

from metis_review.rules.authority import Action
from metis_review.rules.policy import Policy
from metis_review.rules.settlement import Response
from metis_review.rules.signals import SHOWN_BY_LABEL


@dataclass(frozen=True)
class Said:
    response: Response
    answer: frozenset[str] = frozenset()
    is_ruling: bool = False


def next_duty(given: Sequence[Said], *, needs_two: bool) -> Action | None:
    """None once the last of `given`, leaving aside “outside my scope”, is the label."""
    heard = [said for said in given if said.response != Response.OUT_OF_SCOPE]
    if not heard:
        return Action.VERIFY
    if heard[-1].is_ruling:
        return None
    if len(set(heard)) > 1 or heard[0].response != Response.ANSWER:
        return Action.ADJUDICATE
    return Action.SECOND if needs_two and len(heard) == 1 else None


def is_serious(tags: tuple[str, ...], graded: bool | None, policy: Policy) -> bool | None:
    """Of a wrong answer. A labeller can raise what the policy says of its tags, never lower it.

    None is unknown: were wrong dates taken for mild, an agent that always errs would look safe.
    """
    if graded or policy.is_serious(tags):
        return True
    return graded if tags == ("unclassified",) else False


def serious_tags(policy: Policy) -> set[str]:
    """All of the policy on which a count of seriously wrong answers depends."""
    return {tag for tag in SHOWN_BY_LABEL if policy.is_serious([tag])}
