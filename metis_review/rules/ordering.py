"""The queue's order. The live queue and the study both get theirs from `Ordering`."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, timedelta
from math import sqrt
from typing import NamedTuple

import numpy as np

from metis_review.rules.clues import Clues
from metis_review.rules.inputs import BROAD, Input, features, starting_points
from metis_review.rules.learning import Model, Row, Vector
from metis_review.rules.lessons import Experience, Lesson
from metis_review.rules.policy import Policy
from metis_review.rules.shares import Budget, Share
from pipeline.tags import Severity

MOST_LESSONS = 2000  # the model is fitted to the latest
# These are in the model's log-odds. Only the first says how likely an error is; the others say
# how much it is worth finding out.
NO_SIGNAL = -2.5
SEVERITY = {Severity.HIGH: 0.5, Severity.CRITICAL: 100}
NOVELTY = 0.5
NEGLECT = 0.25
NEGLECTED_AFTER = timedelta(days=90)


class Pick(NamedTuple):
    case: int  # its position among the waiting cases
    because: Share | None  # the reserved share that brought it forward
    counts_towards: tuple[Share, ...]


class Ordering:
    def __init__(
        self,
        waiting: Sequence[Clues],
        now: datetime,
        policy: Policy,
        *,
        floors: Iterable[tuple[str, str]] = (),
        expand: bool = True,
    ) -> None:
        """Of cases with equal indexes, the earlier in `waiting` goes first."""
        self.waiting = waiting
        self.experience = Experience(policy, floors)
        self.model = Model()
        self._now, self._expand = now, expand
        self._lessons: list[tuple[Lesson, Row]] = []
        self._taken = np.zeros(len(waiting), bool)
        rows = [self._row(clues) for clues in waiting]
        self._matrix = self.model.matrix(rows)
        severities = [SEVERITY.get(clues.severity, 0) for clues in waiting]
        self._fixed = np.array([row.start - NO_SIGNAL for row in rows]) + severities
        self._cells: dict[tuple[str, str], int] = {}
        self._cell_of = [self._cells.setdefault(c.cell, len(self._cells)) for c in waiting]

    def learn(self, lessons: Sequence[Lesson]) -> None:
        """Oldest first."""
        if not lessons:
            return
        for lesson in lessons:
            self.experience.add(lesson)
        new = [(lesson, self._row(lesson.clues)) for lesson in lessons[-MOST_LESSONS:]]
        self._lessons = (self._lessons + new)[-MOST_LESSONS:]
        self.model.fit(
            [row for _, row in self._lessons],
            [lesson.wrong for lesson, _ in self._lessons],
            [self.experience.vote(lesson) for lesson, _ in self._lessons],
        )

    def pass_over(self, cases: Sequence[int]) -> None:
        self._taken[list(cases)] = True

    def indexes(self) -> Vector:
        """For each waiting case, the sum of its `points`. An order, never a probability."""
        by_cell = np.array([self._novelty(cell) + self._neglect(cell[0]) for cell in self._cells])
        # The rate of error is the same for every case, and so no part of the order.
        rate = self.model.weight(()) * BROAD
        learned = self.model.learned(self._matrix) - rate
        return np.asarray(self._fixed + learned + by_cell[self._cell_of])

    def points(self, clues: Clues) -> dict[Input, float]:
        points = defaultdict(float, starting_points(clues))
        for feature, value in features(clues, expand=self._expand).items():
            points[Input(feature[0])] += self.model.weight(feature) * value
        points[Input.SEVERITY] = SEVERITY.get(clues.severity, 0)
        points[Input.NOVELTY] = self._novelty(clues.cell)
        points[Input.TIME] = self._neglect(clues.field)
        return points

    def take(
        self, budget: Budget, drawn: Sequence[int], askable: Sequence[bool] = ()
    ) -> Iterator[Pick]:
        """The next cases, each charged to the budget and never offered again.

        `drawn` are cases in random order, for audits. Only an audit reaches a case that is not
        `askable`. A share that no case can fill goes to the highest index.
        """
        free = ~self._taken & np.array(askable, bool) if askable else ~self._taken
        order = [int(case) for case in np.argsort(-self.indexes(), kind="stable") if free[case]]
        while order:
            critical = self.waiting[order[0]].severity == Severity.CRITICAL
            owed = [] if critical else budget.owed()
            reserved = ((case, share) for share in owed for case in self._for(share, order, drawn))
            case, because = next(reserved, (order[0], None))
            shares = (Share.AUDIT,) if because == Share.AUDIT else self._shares(case)
            budget.spend(shares)
            self._taken[case] = True
            if free[case]:
                order.remove(case)
            yield Pick(case, because, shares)

    def _for(self, share: Share, order: Sequence[int], drawn: Sequence[int]) -> Iterator[int]:
        if share == Share.AUDIT:
            return (case for case in drawn if not self._taken[case])
        return (case for case in order if self._fills(share, self.waiting[case]))

    def _shares(self, case: int) -> tuple[Share, ...]:
        others = (Share.HISTORY, Share.UNFAMILIAR)
        return tuple(share for share in others if self._fills(share, self.waiting[case]))

    def _fills(self, share: Share, clues: Clues) -> bool:
        known = self.experience
        return known.has_history(clues) if share == Share.HISTORY else known.is_unfamiliar(clues)

    def _row(self, clues: Clues) -> Row:
        start = NO_SIGNAL + sum(starting_points(clues).values())
        return self.model.row({(): BROAD} | features(clues, expand=self._expand), start)

    def _novelty(self, cell: tuple[str, str]) -> float:
        return NOVELTY / sqrt(1 + self.experience.by_cell[cell].decided)

    def _neglect(self, field: str) -> float:
        looked = self.experience.by_field[field].at
        return NEGLECT * (min((self._now - looked) / NEGLECTED_AFTER, 1) if looked else 1)
