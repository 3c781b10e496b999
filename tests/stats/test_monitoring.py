import pytest

from metis_review.stats.monitoring import Monitoring, monitor
from metis_review.stats.multiplicity import Correction, ErrorBudget, alpha_per_claim
from tests.stats.samples import audit

PLANS = [Monitoring(0.05), Monitoring(0.05, looks=12)]


@pytest.mark.parametrize("plan", PLANS)
@pytest.mark.parametrize(
    ("audits", "standing"),
    [
        ([], "undecided"),
        ([audit(0, 0, undecided=200)], "undecided"),
        ([audit(0, 200)], "within"),
        ([audit(0, 180, undecided=20)], "undecided"),
        ([audit(10, 190)], "undecided"),
        ([audit(20, 0, undecided=80)], "breached"),
        ([audit(60, 540)], "breached"),
        ([audit(20, 80), audit(0, 500)], "breached"),
        ([audit(0, 200)] * 8 + [audit(8, 92)], "undecided"),
        ([audit(0, 200)] * 8 + [audit(25, 75)], "breached"),
    ],
)
def test_audits_are_read_against_the_limit(plan, audits, standing):
    assert monitor(audits, plan).standing == standing


def test_a_look_beyond_those_registered_vouches_for_nothing():
    assert monitor([audit(0, 200)] * 3, Monitoring(0.05, looks=2)).standing == "looks_spent"


def test_claims_share_alpha_unless_only_their_conjunction_is_claimed():
    assert alpha_per_claim(0.05, 5, Correction.BONFERRONI) == 0.01
    assert alpha_per_claim(0.05, 5, Correction.ALL_MUST_PASS) == 0.05


def test_attempts_spend_the_error_budget_to_the_last_digit():
    budget = ErrorBudget(0.15, (0.05, 0.05))
    assert (budget.left, budget.attempts_left(0.05), budget.attempts_left(0.02)) == (0.05, 1, 2)
    assert ErrorBudget(0.15, (0.05,) * 3).attempts_left(0.001) == 0
