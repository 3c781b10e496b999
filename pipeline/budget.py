"""A hard limit on what a run may spend, shared by its threads."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from decimal import Decimal

from pipeline.errors import BudgetSpentError


@dataclass
class Charge:
    """What a call cost. It stays at the worst case unless the caller learns better."""

    amount: Decimal


class Budget:
    """US dollars. Without a limit it only counts; `spent` resumes an earlier count."""

    def __init__(self, limit: Decimal | None = None, spent: Decimal = Decimal(0)) -> None:
        self.limit = limit
        self.spent = spent
        self._reserved = Decimal(0)
        self._settled = threading.Condition()

    @contextmanager
    def reserve(self, worst_case: Decimal) -> Iterator[Charge]:
        with self._settled:
            while self.limit is not None and self.spent + self._reserved + worst_case > self.limit:
                if self.spent + worst_case > self.limit:
                    raise BudgetSpentError(
                        f"{self._where_it_went()}, and the next call could cost "
                        f"${worst_case:.2f}. Raise the budget to go on."
                    )
                # Calls in flight usually cost far less than was reserved for them.
                self._settled.wait()
            self._reserved += worst_case
        charge = Charge(worst_case)
        try:
            yield charge
        finally:
            with self._settled:
                self._reserved -= worst_case
                self.spent += charge.amount
                self._settled.notify_all()

    def _where_it_went(self) -> str:
        return f"${self.spent:.2f} of the budget of ${self.limit:.2f} is spent"
