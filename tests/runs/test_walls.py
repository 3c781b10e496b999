import pytest

from metis_review.administration.walls import screen
from metis_review.runs.actions.running import start_judging, start_run
from tests.api.calling import Program
from tests.machines import add_candidate, add_judge, saying


@pytest.fixture
def agent(firm):
    firm.add_records("a", "b", "c")
    screen(firm.operator, firm.member("developer"), "b", "A conflict.")
    return add_candidate(firm, saying())


def shown(firm, name, run):
    context = firm.client(name).get(firm.url("run", run.pk)).context
    return context["run"].progress, sum(count for _, count in context["results"])


def test_a_run_counts_no_case_behind_the_readers_wall_before_or_after_it_ends(firm, agent):
    run = start_run(firm.operator, agent)
    assert shown(firm, "developer", run) == ("0 of 4 cases", 0)
    assert "0 of 4 cases" in firm.client("developer").get(firm.url("home")).text

    firm.work()

    assert shown(firm, "developer", run) == ("4 of 4 cases", 4)
    assert shown(firm, "developer-2", run) == ("6 of 6 cases", 6)
    assert "4 of 4 cases" in firm.client("developer").get(firm.url("runs")).text
    assert Program(firm, "developer").get(f"runs/{run.pk}").json()["total"] == 4


def test_a_judges_run_counts_no_verdict_behind_the_readers_wall(firm, agent, server):
    start_run(firm.operator, agent)
    firm.work()
    run = start_judging(firm.operator, add_judge(firm, server.config()), agent)
    firm.work()

    progress, verdicts = shown(firm, "developer", run)

    assert (progress, verdicts * 3) == ("4 of 4 cases", shown(firm, "developer-2", run)[1] * 2)
    assert verdicts
