"""The review policies. Each says which cases it sends to review, in order."""

import random
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from itertools import islice

from metis_review.rules.clues import Clues
from metis_review.rules.lessons import Lesson
from metis_review.rules.ordering import Ordering, Pick
from metis_review.rules.policy import Policy
from metis_review.rules.shares import Budget
from metis_review.rules.signals import Kind
from metis_review.study.cases import Material
from metis_review.study.results import ABLATIONS

NOW = datetime(2000, 1, 1, tzinfo=UTC)  # a replay has no clock, so no time passes in it
DISAGREEMENT = {Kind.REJECTED: 2, Kind.ABSTAINED: 1, Kind.CANDIDATE: 1}
# With a larger budget the controller learns from several decisions at once, as on a busy worker.
MOST_REORDERINGS = 250


@dataclass(frozen=True)
class Given:
    """All that a policy is given. `review` is its only way to a label."""

    cases: Sequence[Clues]
    review: Callable[[int], Lesson]
    history: Sequence[Lesson]
    size: int
    seed: int
    policy: Policy

    def shuffled(self, purpose: str) -> list[int]:
        count = len(self.cases)
        return random.Random(f"{purpose} {self.seed}").sample(range(count), count)


def given_for(
    material: Material, history: Material, budget: float, seed: int, policy: Policy
) -> Given:
    past = [_lesson(history, "history", place) for place in range(len(history.cases))]
    clues = [case.clues for case in material.cases]
    size = max(1, round(budget * len(clues)))
    return Given(clues, partial(_lesson, material, "study"), past, size, seed, policy)


def _lesson(material: Material, source: str, place: int) -> Lesson:
    case = material.cases[place]
    return Lesson(case.clues, (source, case.matter), material.errors[place], NOW)


def judge_only(given: Given) -> list[int]:
    return []


def at_random(given: Given) -> list[int]:
    return given.shuffled("random")[: given.size]


def disagreement(given: Given) -> list[int]:
    def weight(case: int) -> int:
        return sum(DISAGREEMENT.get(kind, 0) for kind, _ in given.cases[case].signals)

    return sorted(given.shuffled("ties"), key=weight, reverse=True)[: given.size]


class Controller:
    """The live queue's order, on the given cases."""

    def __init__(self, given: Given, *, expand: bool = True, **shares: float) -> None:
        self._ties, self._drawn = given.shuffled("ties"), given.shuffled("audit")
        waiting = [given.cases[case] for case in self._ties]
        self._ordering = Ordering(waiting, NOW, given.policy, expand=expand)
        self._ordering.learn(given.history)
        self._review = given.review
        self.budget = Budget.under(given.policy.model_copy(update=shares))

    def pass_over(self, cases: Collection[int]) -> None:
        self._ordering.pass_over([place for place, case in enumerate(self._ties) if case in cases])

    def learn_from(self, cases: Iterable[int]) -> None:
        self._ordering.learn([self._review(case) for case in cases])

    def take(self) -> Iterator[Pick]:
        picks = self._ordering.take(self.budget, self._drawn)
        return (pick._replace(case=self._ties[pick.case]) for pick in picks)


def controller(given: Given, *, expand: bool = True, **shares: float) -> list[int]:
    queue = Controller(given, expand=expand, **shares)
    at_once = -(-given.size // MOST_REORDERINGS)
    reviewed: list[int] = []
    while left := given.size - len(reviewed):
        chosen = [pick.case for pick in islice(queue.take(), min(at_once, left))]
        queue.learn_from(chosen)
        reviewed += chosen
    return reviewed


ARMS: dict[str, Callable[[Given], list[int]]] = {
    "judge-only": judge_only,
    "random": at_random,
    "disagreement": disagreement,
    "controller": controller,
    **{name: partial(controller, **left_out) for name, left_out in ABLATIONS.items()},
}
