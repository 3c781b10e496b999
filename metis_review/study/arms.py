"""The review policies. Each says which cases it sends to review, in order."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from itertools import islice

from metis_review.rules.clues import Clues
from metis_review.rules.lessons import Lesson
from metis_review.rules.ordering import Ordering
from metis_review.rules.policy import Policy
from metis_review.rules.shares import Budget
from metis_review.rules.signals import Kind
from metis_review.study.cases import Material

NOW = datetime(2000, 1, 1, tzinfo=UTC)  # a replay has no clock, so no time passes in it
DISAGREEMENT = {Kind.REJECTED: 2, Kind.ABSTAINED: 1, Kind.CANDIDATE: 1}
# With a larger budget the controller learns from several decisions at once, as on a busy worker.
MOST_REORDERINGS = 250


@dataclass(frozen=True)
class Trial:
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


def trial_of(
    material: Material, history: Material, budget: float, seed: int, policy: Policy
) -> Trial:
    past = [_lesson(history, "history", place) for place in range(len(history.cases))]
    clues = [case.clues for case in material.cases]
    size = max(1, round(budget * len(clues)))
    return Trial(clues, partial(_lesson, material, "study"), past, size, seed, policy)


def _lesson(material: Material, source: str, place: int) -> Lesson:
    case = material.cases[place]
    return Lesson(case.clues, (source, case.matter), material.errors[place], NOW)


def judge_only(trial: Trial) -> list[int]:
    return []


def at_random(trial: Trial) -> list[int]:
    return trial.shuffled("random")[: trial.size]


def disagreement(trial: Trial) -> list[int]:
    def weight(case: int) -> int:
        return sum(DISAGREEMENT.get(kind, 0) for kind, _ in trial.cases[case].signals)

    return sorted(trial.shuffled("ties"), key=weight, reverse=True)[: trial.size]


def controller(trial: Trial, *, expand: bool = True, **shares: float) -> list[int]:
    ties = trial.shuffled("ties")
    ordering = Ordering([trial.cases[case] for case in ties], NOW, expand=expand)
    ordering.learn(trial.history)
    budget = Budget.under(trial.policy.model_copy(update=shares))
    drawn = trial.shuffled("audit")
    at_once = -(-trial.size // MOST_REORDERINGS)
    reviewed: list[int] = []
    while left := trial.size - len(reviewed):
        picks = islice(ordering.take(budget, drawn), min(at_once, left))
        chosen = [ties[pick.case] for pick in picks]
        ordering.learn([trial.review(case) for case in chosen])
        reviewed += chosen
    return reviewed


ARMS: dict[str, Callable[[Trial], list[int]]] = {
    "judge-only": judge_only,
    "random": at_random,
    "disagreement": disagreement,
    "controller": controller,
    "without-floors": partial(controller, history_share=0),
    "without-audits": partial(controller, audit_share=0),
    "without-expansion": partial(controller, expand=False),
}
