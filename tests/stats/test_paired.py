import random
from math import comb

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from metis_review.stats.intervals import cases_per_matter
from metis_review.stats.paired import Paired, mcnemar, paired
from tests.stats.reference import REFERENCE


@pytest.mark.parametrize("case", REFERENCE["mcnemar_exact_two_sided"])
def test_mcnemar_matches_the_reference(case):
    assert mcnemar(case["b"], case["c"]) == pytest.approx(case["recomputed"])


@settings(derandomize=True, deadline=None, database=None)
@given(st.integers(0, 200), st.integers(0, 200))
def test_mcnemar_is_twice_the_binomial_tail(fixed, broke):
    tail = sum(comb(fixed + broke, k) for k in range(min(fixed, broke) + 1)) / 2 ** (fixed + broke)
    assert mcnemar(fixed, broke) == pytest.approx(min(1, 2 * tail), rel=1e-9, abs=0)


def test_cases_are_counted_by_the_direction_of_change():
    result = paired([(True, True)] * 43 + [(False, True)] + [(True, False)] * 7 + [(False, False)])
    assert (result.fixed, result.broke, round(result.p_value, 4)) == (1, 7, 0.0703)
    assert (str(result.before), str(result.after)) == ("50 of 52", "44 of 52")


@pytest.mark.parametrize("chances", [(0.8, 0.1, 0.03, 0.07), (0.4, 0.1, 0.2, 0.3)])
def test_the_interval_of_the_change_holds_the_truth_about_95_times_in_100(chances):
    chance, truth = random.Random(0), chances[1] - chances[2]
    cells = [(True, True), (False, True), (True, False), (False, False)]
    intervals = [paired(chance.choices(cells, chances, k=60)).change_interval for _ in range(2000)]

    assert 0.93 < sum(low <= truth <= high for low, high in intervals) / 2000 < 0.98


@pytest.mark.parametrize("sizes", [[10] * 40, [2, 2, 2, 20] * 10])
def test_the_interval_still_holds_the_truth_where_matters_break_whole(sizes):
    chance, held = random.Random(0), 0
    for _ in range(1000):
        broke = sum(size for size in sizes if chance.random() < 0.1)
        found = Paired(sum(sizes) - broke, broke=broke, per_matter=cases_per_matter(sizes))
        held += found.change_interval.lower <= -0.1 <= found.change_interval.upper
    assert held > 930


def test_copies_of_each_record_within_its_matter_make_no_interval_narrower():
    once, tenfold = Paired(30, 6, 2, 12), Paired(300, 60, 20, 120, cases_per_matter([10] * 50))
    assert tenfold.change_interval == pytest.approx(once.change_interval)
    assert tenfold.after.interval == pytest.approx(once.after.interval)
