import krippendorff
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from metis_review.stats.agreement import agreement
from tests.stats.reference import REFERENCE


def between(*answers):
    """Each argument is one rater's answers, with None where there is none."""
    return agreement(
        {
            item: {rater: answer for rater, answer in enumerate(given) if answer is not None}
            for item, given in enumerate(zip(*answers, strict=True))
        }
    )


def test_people_with_no_item_in_common_get_no_number():
    result = between(["supported", None], [None, "supported"])
    assert (result.shared, result.raw.value, result.kappa, result.alpha) == (0, None, None, None)
    assert "no shared items" in result.explanation


def test_one_label_throughout_matches_fully_and_leaves_kappa_and_alpha_undefined():
    result = between(["supported"] * 10, ["supported"] * 10)
    assert (str(result.raw), result.kappa, result.alpha) == ("10 of 10", None, None)
    assert "undefined" in result.explanation


def test_a_dominant_label_is_given_as_the_reason_that_kappa_is_low():
    result = between(["supported"] * 99 + ["no"], ["no"] + ["supported"] * 99)
    assert (result.raw.value, round(result.kappa, 2)) == (0.98, -0.01)
    assert "One answer makes up 99%" in result.explanation


def test_two_people_get_cohens_kappa_from_their_own_habits():
    result = between("y" * 60 + "n" * 40, "y" * 25 + "n" * 35 + "y" * 5 + "n" * 35)
    assert (result.kappa_name, result.kappa) == ("Cohen's kappa", pytest.approx(0.14 / 0.54))
    assert "chance" in result.explanation


def test_full_agreement_on_varied_answers_needs_no_explanation():
    result = between("abcabc", "abcabc", "abcabc")
    assert (result.kappa, result.alpha, result.explanation) == (1, 1, "")


def test_a_lone_dissenter_among_many_is_explained():
    result = between(*["abab"] * 9, "baba")
    assert result.matching == 0
    assert "each pair" in result.explanation


def test_alpha_matches_the_published_example():
    example = REFERENCE["krippendorff_alpha"]
    result = between(*example["ratings"])
    assert result.shared == 11
    assert result.alpha == pytest.approx(example["results"]["nominal"]["recomputed"])


def test_fleiss_kappa_matches_the_published_example():
    example = REFERENCE["fleiss_kappa"]
    items = [[label for label, n in enumerate(row) for _ in range(n)] for row in example["counts"]]
    result = between(*zip(*items, strict=True))
    assert result.kappa_name == "Fleiss' kappa"
    assert result.kappa == pytest.approx(example["recomputed"])


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.tuples(*[st.none() | st.integers(0, 2)] * 3), min_size=2, max_size=12))
def test_alpha_equals_an_independent_implementation_whatever_is_missing(items):
    raters = list(zip(*items, strict=True))
    result = between(*raters)
    assume(result.alpha is not None)
    table = [[float("nan") if answer is None else answer for answer in row] for row in raters]
    assert result.alpha == pytest.approx(krippendorff.alpha(table, level_of_measurement="nominal"))
    assert result.kappa == pytest.approx(between(*raters[::-1]).kappa)
