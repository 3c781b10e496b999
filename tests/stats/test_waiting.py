from datetime import timedelta
from statistics import median_low

from hypothesis import given
from hypothesis import strategies as st

from metis_review.stats.waiting import Wait, median_wait


def waits(ended=(), still_open=()):
    return [Wait(timedelta(d), True) for d in ended] + [
        Wait(timedelta(d), False) for d in still_open
    ]


@given(st.lists(st.integers(0, 50), min_size=1))
def test_when_all_have_ended_it_is_the_plain_median(days):
    assert median_wait(waits(days)) == timedelta(median_low(days))


def test_long_open_waits_lengthen_it_and_one_just_begun_does_not_shorten_it():
    assert median_wait(waits([1, 2, 3], [9, 9])) == timedelta(3)
    assert median_wait(waits([1, 2, 3], [0, 0])) == timedelta(2)
    assert median_wait(waits([1], [9, 9])) is None
    assert median_wait([]) is None
