"""A budget that outlasts its worker: no call is made until its worst case is on record."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from decimal import Decimal

from metis_review.runs.actions import storing
from metis_review.runs.models import Run
from pipeline.budget import Budget, Charge

# A little more is pledged than has ever been reserved at once. Calls tend to end together, and
# if the pledge fell with them, each next call would wait for the database.
HEADROOM = Decimal("1.25")


class RunBudget(Budget):
    def __init__(self, run: Run, ask_owner: Callable[[Callable[[], None]], None]) -> None:
        self._run, self._ask_owner = run, ask_owner
        self._lost = run.lost + run.pledged
        super().__init__(run.budget, run.spent + self._lost)
        self._on_record = self.spent
        self._most_reserved = Decimal(0)

    @contextmanager
    def reserve(self, worst_case: Decimal) -> Iterator[Charge]:
        with super().reserve(worst_case) as charge:
            if not self._is_on_record():
                self._ask_owner(self._pledge)
            yield charge

    def save(self) -> None:
        """On the thread that has the database."""
        with self._settled:
            self._most_reserved = max(self._most_reserved, self._reserved)
            spent, pledged = self.spent, self._most_reserved * HEADROOM
            self._on_record = min(self._on_record, spent + pledged)
        storing.note_spending(self._run, spent - self._lost, pledged, self._lost)
        with self._settled:
            self._on_record = spent + pledged

    def close(self) -> None:
        """Once no call is under way, nothing stays pledged."""
        self._most_reserved = Decimal(0)
        self.save()

    def _where_it_went(self) -> str:
        interrupted = f", counting ${self._lost:.2f} for calls that a crash cut off"
        return super()._where_it_went() + (interrupted if self._lost else "")

    def _pledge(self) -> None:
        if not self._is_on_record():
            self.save()

    def _is_on_record(self) -> bool:
        with self._settled:
            return self.spent + self._reserved <= self._on_record
