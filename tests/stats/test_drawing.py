from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from metis_review.stats.drawing import allocate, draw


@given(st.dictionaries(st.text(max_size=2), st.integers(1, 30), min_size=1), st.data())
def test_a_draw_stands_for_its_whole_frame_and_repeats_from_its_seed(strata, data):
    size = data.draw(st.integers(len(strata), sum(strata.values())))
    evenly = data.draw(st.booleans())
    picks = draw(strata, size, 7, evenly=evenly)
    assert len({pick[:2] for pick in picks}) == size
    assert sum(1 / pick.probability for pick in picks) == pytest.approx(sum(strata.values()))
    assert picks == draw(dict(reversed(strata.items())), size, 7, evenly=evenly)


def test_cases_are_drawn_as_often_as_their_probabilities_say():
    picks = Counter(p for seed in range(2000) for p in draw({"a": 8, "b": 3}, 4, seed, evenly=True))
    assert len(picks) == 11
    assert all(abs(count / 2000 - pick.probability) < 0.04 for pick, count in picks.items())


def test_strata_share_the_sample_by_size_or_evenly():
    strata = {"common": 900, "rare": 97, "rarest": 3}
    assert allocate(strata, 51) == {"common": 45, "rare": 5, "rarest": 1}
    assert allocate(strata, 51, evenly=True) == {"common": 24, "rare": 24, "rarest": 3}
