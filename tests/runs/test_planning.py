from decimal import Decimal

import pytest

from metis_review.runs import planning
from metis_review.runs.actions.running import cancel_run, start_run
from tests.machines import add_candidate, attempts_of


@pytest.fixture
def agent(firm, server, monkeypatch):
    monkeypatch.setattr(planning, "MOST_CASES_COUNTED_AT_ONCE", 4)
    firm.add_records("a", "b", "c")
    return add_candidate(firm, server.config())


@pytest.mark.parametrize("budget", [None, Decimal(7)])
def test_the_worker_counts_a_large_run_that_a_person_starts(firm, agent, budget):
    planned = planning.plan_run(firm.operator, agent)
    run = start_run(firm.actor("developer"), agent, budget=budget)
    assert run.progress == "counting the cases"
    assert start_run(firm.actor("developer"), agent) == run

    firm.work()
    run.refresh_from_db()

    assert (run.state, run.progress) == ("done", "6 of 6 cases")
    assert (run.estimate, run.budget) == (planned.estimate, budget or planned.budget)


def test_a_budget_of_nothing_holds_a_large_run_which_is_counted_again_when_resumed(firm, agent):
    run = start_run(firm.actor("developer"), agent, budget=Decimal(0))
    firm.work()
    run.refresh_from_db()
    assert (run.state, run.total) == ("held", 6)

    firm.add_records("d")
    start_run(firm.actor("developer"), agent, budget=Decimal(9))
    firm.work()
    run.refresh_from_db()

    assert (run.state, run.progress) == ("done", "8 of 8 cases")


def test_a_run_that_is_cancelled_before_it_is_counted_never_begins(firm, agent):
    cancel_run(firm.actor("developer"), start_run(firm.actor("developer"), agent))
    firm.work()

    assert not attempts_of(agent)
