import random

import pytest

from metis_review.stats.calibration import is_held_out, of_probabilities, of_verdicts
from metis_review.stats.intervals import Rate

MATTERS = [f"matter-{number}" for number in range(60)]


def test_a_judge_that_is_right_on_held_out_matters_lowers_risk():
    result = of_verdicts(
        (matter, *rating) for matter in MATTERS for rating in [("accept", False), ("reject", True)]
    )
    assert (result.brier, result.brier_without_judge) == (0, 0.25)
    assert result.acceptance_lowers_risk


def test_a_judge_that_is_right_only_on_the_fitting_matters_does_not():
    result = of_verdicts(
        (matter, verdict, (verdict == "accept") == is_held_out(matter))
        for matter in MATTERS
        for verdict in ("accept", "reject")
    )
    assert [(row.predicted.value, row.observed.value) for row in result.rows] == [(0, 1), (1, 0)]
    assert (result.brier, result.acceptance_lowers_risk) == (1, False)


def test_a_verdict_never_seen_in_fitting_is_given_the_overall_error_rate():
    result = of_verdicts(
        (matter, "abstain" if is_held_out(matter) else "accept", is_error)
        for matter in MATTERS
        for is_error in (True, False)
    )
    assert (result.brier, result.acceptance_lowers_risk) == (0.25, False)


def test_labels_from_one_matter_calibrate_nothing():
    result = of_verdicts([("only", "accept", False), ("only", "reject", True)] * 50)
    assert (result.brier, result.acceptance_lowers_risk) == (None, False)


def judged(truth):
    """A judge that states any probability, where `truth` gives the real chance of being right."""
    chance = random.Random(0)
    stated = [chance.random() for _ in range(6000)]
    return of_probabilities(
        (f"matter-{n}", each, chance.random() >= truth(each)) for n, each in enumerate(stated)
    )


def test_honest_probabilities_are_borne_out_and_gain_nothing_from_correction():
    result = judged(lambda stated: stated)
    assert [band.right.value for band in result.bands] == pytest.approx(
        [band.stated for band in result.bands], abs=0.03
    )
    assert result.brier == pytest.approx(1 / 6, abs=0.01)
    assert result.brier < result.brier_corrected < result.brier_without_judge


def test_probabilities_that_mean_nothing_are_worse_than_no_judge_until_corrected():
    result = judged(lambda _: 0.5)
    assert (result.bands[0].reading, result.bands[-1].reading) == ("too doubtful", "too sure")
    assert result.brier == pytest.approx(1 / 3, abs=0.01)
    assert result.brier_corrected == pytest.approx(0.25, abs=0.005)


def test_certainty_and_an_edge_fall_in_a_band_and_one_matter_gives_no_score():
    result = of_probabilities([("only", 1, True), ("only", 0.9, False), ("only", 0, True)])
    assert [(band.low, band.high, band.right) for band in result.bands] == [
        (0, 0.2, Rate(0, 1)),
        (0.9, 1, Rate(1, 2)),
    ]
    assert result.brier is None


def test_many_cases_in_a_few_matters_do_not_show_that_acceptance_is_safer():
    ratings = [("accept", False), ("reject", True)] * 100
    result = of_verdicts((matter, *rating) for matter in MATTERS[:4] for rating in ratings)
    assert (result.brier, result.acceptance_lowers_risk) == (0, False)
