from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import pytest

from pipeline.budget import Budget
from pipeline.errors import BudgetSpentError


def test_a_call_whose_worst_case_does_not_fit_is_refused():
    budget = Budget(Decimal(10), spent=Decimal(8))
    with pytest.raises(BudgetSpentError, match="Raise the budget"), budget.reserve(Decimal(3)):
        pytest.fail("the call was made")
    assert budget.spent == 8


def test_a_call_that_breaks_off_is_charged_its_worst_case():
    budget = Budget(Decimal(10))
    with pytest.raises(TimeoutError), budget.reserve(Decimal(3)):
        raise TimeoutError
    assert budget.spent == 3


def test_a_call_waits_for_those_in_flight_and_then_uses_what_they_left():
    budget = Budget(Decimal(10))

    def second():
        with budget.reserve(Decimal(8)):
            pass

    with ThreadPoolExecutor() as pool, budget.reserve(Decimal(8)) as charge:
        waiting = pool.submit(second)
        with pytest.raises(TimeoutError):
            waiting.result(timeout=0.05)
        charge.amount = Decimal(1)
    waiting.result()
    assert budget.spent == 9
