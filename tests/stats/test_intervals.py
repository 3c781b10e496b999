import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from metis_review.stats.intervals import Rate, exact_upper_bound, wilson
from tests.stats.reference import REFERENCE


@pytest.mark.parametrize("case", REFERENCE["wilson_two_sided_95"])
def test_wilson_matches_the_reference(case):
    expected = (case["lower"]["recomputed"], case["upper"]["recomputed"])
    assert wilson(case["successes"], case["n"]) == pytest.approx(expected)


@pytest.mark.parametrize("case", REFERENCE["exact_upper_bound_one_sided_95"])
def test_the_upper_bound_matches_the_reference(case):
    assert exact_upper_bound(case["errors"], case["n"]) == pytest.approx(case["recomputed"])


def test_at_the_upper_bound_so_few_errors_are_just_improbable():
    rate = exact_upper_bound(1, 20, confidence=0.99)
    assert (1 - rate) ** 20 + 20 * rate * (1 - rate) ** 19 == pytest.approx(0.01)


def test_no_evidence_rules_nothing_out():
    assert (Rate(0, 0).value, Rate(0, 0).interval, exact_upper_bound(0, 0)) == (None, (0, 1), 1)


@pytest.mark.parametrize("estimate", [wilson, exact_upper_bound])
@pytest.mark.parametrize("arguments", [(3, 2), (-1, 2), (1, 2, 95), (1, 2, 0)])
def test_impossible_counts_and_confidence_are_refused(estimate, arguments):
    with pytest.raises(ValueError, match=r"possible count|between 0 and 1"):
        estimate(*arguments)


@settings(derandomize=True, deadline=None, database=None)
@given(st.integers(0, 10**6), st.integers(1, 10**6))
def test_bounds_hold_the_rate_and_a_further_success_never_raises_them(errors, successes):
    total = errors + successes
    lower, upper = wilson(errors, total)
    assert 0 <= lower <= errors / total <= upper <= 1
    assert (
        errors / total <= exact_upper_bound(errors, total) <= exact_upper_bound(errors, total - 1)
    )
