"""What people's decisions have shown so far, counted by matter where roots are what matters."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from datetime import datetime

from metis_review.rules.clues import Clues
from metis_review.rules.policy import Policy

RECURRENT_ROOTS = 2


@dataclass(frozen=True)
class Lesson:
    clues: Clues
    matter: Hashable
    error_tags: tuple[str, ...]  # none if the answer was right
    at: datetime

    @property
    def wrong(self) -> bool:
        return bool(self.error_tags)


@dataclass
class Tally:
    decided: int = 0
    wrong: int = 0
    roots: set[Hashable] = field(default_factory=set)  # the matters of the wrong ones
    at: datetime | None = None

    def add(self, lesson: Lesson) -> None:
        self.decided += 1
        self.at = max(self.at or lesson.at, lesson.at)
        if lesson.wrong:
            self.wrong += 1
            self.roots.add(lesson.matter)


class Experience:
    def __init__(self, policy: Policy, floors: Iterable[tuple[str, str]] = ()) -> None:
        """`floors` are fields and tags whose history is known from elsewhere."""
        self._policy, self.floors = policy, set(floors)
        self.by_field: dict[str, Tally] = defaultdict(Tally)
        self.by_cell: dict[tuple[str, str], Tally] = defaultdict(Tally)
        self.by_signal: dict[tuple[str, str], Tally] = defaultdict(Tally)
        self.by_acceptance: dict[str, Tally] = defaultdict(Tally)
        self._by_mechanism: dict[tuple[str, str], Tally] = defaultdict(Tally)
        self._siblings: Counter[Hashable] = Counter()

    def add(self, lesson: Lesson) -> None:
        clues = lesson.clues
        self._siblings[lesson.matter, clues.cell] += 1
        for tally in (
            self.by_field[clues.field],
            self.by_cell[clues.cell],
            *(self.by_signal[signal] for signal in clues.signals),
            *(self.by_acceptance[judge] for judge in clues.accepted_by),
        ):
            tally.add(lesson)
        for tag in lesson.error_tags:
            tally = self._by_mechanism[clues.field, tag]
            tally.add(lesson)
            if len(tally.roots) >= RECURRENT_ROOTS or self._policy.is_serious([tag]):
                self.floors.add((clues.field, tag))

    def vote(self, lesson: Lesson) -> float:
        """Like answers within one matter, such as a family of variants, share a single vote."""
        return 1 / self._siblings[lesson.matter, lesson.clues.cell]

    def has_history(self, clues: Clues) -> bool:
        return any((clues.field, tag) in self.floors for tag in clues.tags)

    def is_unfamiliar(self, clues: Clues) -> bool:
        tallies = (self.by_cell[clues.cell], *(self.by_signal[each] for each in clues.signals))
        return any(not tally.decided for tally in tallies)
