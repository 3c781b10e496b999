import json
import math
import random
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from metis_review.rules import gates
from metis_review.rules.gate_evidence import Admission
from metis_review.stats.bootstrap import spread_across_matters
from metis_review.stats.designs import (
    NoDesignError,
    Unit,
    partly_labelled,
    random_cases,
    whole_matters,
)
from metis_review.stats.estimates import (
    confidence_sequence,
    estimate,
    failing_matters,
    terms,
    weighted_rate,
)
from metis_review.stats.rehearsal import matters_for_equal_answers, rehearse
from metis_review.stats.samples import Sample, differences, losses
from tests.shared import SHARED
from tests.stats.reference import REFERENCE
from tests.stats.samples import audit, one_case_each, with_differences

DIFFERENCES = st.lists(st.sampled_from([-1, -0.25, 0, 0, 0, 0.1, 1]), min_size=1, max_size=60)


@pytest.mark.parametrize(
    "estimator",
    [
        lambda queue: estimate(queue, 0.05),
        lambda queue: failing_matters(queue, 0.05),
        lambda queue: confidence_sequence([queue], 0.05),
        lambda queue: rehearse(queue, 0.05, 0.05, 30),
        lambda queue: losses(queue, {}),
        lambda queue: differences(queue, {}, {}, ()),
        lambda queue: Sample(queue, ()),
        weighted_rate,
        spread_across_matters,
    ],
)
def test_a_queue_cannot_be_passed_to_any_estimator(estimator):
    with pytest.raises(NoDesignError):
        estimator([Unit(n, n, n) for n in range(100)])


def test_a_drawn_case_cannot_be_dropped():
    with pytest.raises(NoDesignError, match="never dropped"):
        random_cases({Unit(n, n, n): 0.1 for n in range(9)}, 100)


def test_an_undrawn_case_never_enters():
    assert weighted_rate(losses(one_case_each(2), {0: 0, 1: 0, 2: 1})) == (0, 0)


@pytest.mark.parametrize("row", REFERENCE["exact_upper_bound_one_sided_95"])
def test_exact_bounds_match_the_reference(row):
    clean = losses(one_case_each(row["n"]), dict.fromkeys(range(row["n"]), 0))
    assert failing_matters(clean, 0.05).upper == pytest.approx(row["recomputed"], abs=1e-9)
    assert estimate(audit(0, row["n"]), 0.05).upper == pytest.approx(row["recomputed"], abs=1e-9)


def test_a_hundred_variants_of_one_matter_count_as_one():
    siblings = whole_matters(Unit(n, "root", n) for n in range(100))
    found = failing_matters(losses(siblings, dict.fromkeys(range(100), 0)), 0.05)
    assert (found.matters, found.upper) == (1, pytest.approx(0.95))


def test_cases_drawn_singly_cannot_say_whether_a_matter_failed():
    with pytest.raises(NoDesignError):
        failing_matters(audit(0, 100), 0.05)


@pytest.mark.parametrize(
    ("margin", "no_method_needs_fewer", "needed"), [(0.02, 149, 162), (0.05, 59, 64), (0.1, 29, 31)]
)
def test_equal_answers_need_enough_matters(margin, no_method_needs_fewer, needed):
    assert matters_for_equal_answers(margin, 0.05) == needed >= no_method_needs_fewer
    assert estimate(with_differences([0] * needed), 0.05).upper <= margin
    assert estimate(with_differences([0] * (needed - 1)), 0.05).upper > margin


@given(DIFFERENCES)
def test_the_upper_bound_is_where_wealth_reaches_one_over_alpha(values):
    found = estimate(with_differences(values), 0.05)
    assert found.lower <= found.best <= found.upper
    if -0.999 < (m := found.upper) < 0.999:
        wealth = sum(
            weight * math.prod(1 + stake * (m - d) / (1 - m) for d in values)
            for stake, weight in [(0.2, 0.10), (0.5, 0.15), (0.99, 0.75)]
        )
        assert wealth == pytest.approx(20, rel=1e-3)
    assert estimate(with_differences([-d for d in values]), 0.05).lower == -found.upper


@given(st.lists(st.tuples(st.booleans(), st.booleans()), max_size=40), st.booleans())
def test_losing_a_label_only_widens_the_bounds(cases, is_audit):
    design = audit(0, len(cases)).design if is_audit and cases else one_case_each(len(cases))
    every = {n: float(wrong) for n, (wrong, _) in enumerate(cases)}
    fewer = {n: loss for n, loss in every.items() if cases[n][1]}
    whole, part = (estimate(losses(design, found), 0.05) for found in (every, fewer))
    assert part.lower <= whole.lower <= whole.upper <= part.upper
    assert part.unknown == len(every) - len(fewer)


def test_matters_and_records_answer_different_questions():
    units = [Unit(n, "large", n) for n in range(9)] + [Unit(9, "small", 9)]
    sample = losses(whole_matters(units), dict.fromkeys(range(9), 1) | {9: 0})
    assert estimate(sample, 0.05).worst == 0.5
    assert estimate(sample, 0.05, record_cap=10).worst == pytest.approx(0.9)
    with pytest.raises(NoDesignError, match="cap of 8"):
        estimate(sample, 0.05, record_cap=8)


def test_a_rate_weighs_each_case_by_its_chance_of_being_drawn():
    design = random_cases({Unit(0, 0, 0): 0.5, Unit(1, 1, 1): 1 / 8, Unit(2, 2, 2): 0.1}, 20)
    assert weighted_rate(losses(design, {0: 1, 1: 0, 2: None})) == pytest.approx((0.1, 0.6))


def test_a_partly_labelled_matter_is_unbiased_whole_and_in_slices():
    units, found = [Unit(n, "m", "r") for n in range(5)], {0: 1, 1: 1, 2: 0, 3: 0, 4: 1}
    designs = {tuple(d.drawn): d for d in (partly_labelled(units, {0}, 0.5, s) for s in range(99))}
    assert set(designs) == {(0, *pair) for pair in combinations(range(1, 5), 2)}
    samples = [losses(design, found) for design in designs.values()]
    assert sum(estimate(sample, 0.05).worst for sample in samples) / 6 == pytest.approx(0.6)
    sliced = [terms(sample.of_cases({0, 1, 2}))[0] for sample in samples]
    assert sum(t.worst * t.size for t in sliced) / sum(t.size for t in sliced) == pytest.approx(
        2 / 3
    )


def test_a_differing_case_cannot_be_left_to_chance():
    design = partly_labelled([Unit(n, "m", "r") for n in range(5)], (), 0.2, 1)
    with pytest.raises(NoDesignError, match="differ"):
        differences(design, {}, {}, {0})


def test_a_sequence_keeps_its_best_look_and_counts_a_matter_once():
    first, second = with_differences([0] * 64), with_differences([1] * 3, first=64)
    assert confidence_sequence([first, second], 0.05).upper == estimate(first, 0.05).upper
    with pytest.raises(NoDesignError, match="counts once"):
        confidence_sequence([first, first], 0.05)


def test_the_bootstrap_is_overconfident_and_no_gate_takes_it():
    spread = spread_across_matters(with_differences([0] * 20))
    assert spread == (0, 0, 20)
    assert spread_across_matters(with_differences([0])) is None
    with pytest.raises(AttributeError):
        gates.admission(Admission(0.05, spread))


def read(name, key="label"):
    rows = map(json.loads, (SHARED / "nda" / name).read_text().splitlines())
    return {(row["record"], row["field"]): row[key] for row in rows}


@pytest.fixture(scope="module")
def nda():
    labels = read("labels.jsonl")
    full, retrieval = read("outputs/full.jsonl"), read("outputs/retrieval.jsonl")
    wrong = [{c: float(labels[c] != answers[c]) for c in labels} for answers in (full, retrieval)]
    units = [Unit(case, case[0], case[0]) for case in labels]
    return units, *wrong, {case for case in labels if full[case] != retrieval[case]}


def gate_four(sample):
    found = estimate(sample, 0.05)
    return gates.admission(Admission(0.05, found)).result


@pytest.mark.parametrize("seed", range(10))
def test_thirty_sealed_agreements_admit_the_better_version_and_not_the_reverse(nda, seed):
    units, full, retrieval, differing = nda
    sealed = random.Random(seed).sample(sorted({unit.matter for unit in units}), 30)
    batch = [unit for unit in units if unit.matter in sealed]
    for design in (whole_matters(batch), partly_labelled(batch, differing, 0.1, seed)):
        labelled = [{case: loss[case] for case in design.drawn} for loss in (full, retrieval)]
        assert gate_four(differences(design, *labelled, differing)) == "pass"
        assert gate_four(differences(design, *reversed(labelled), differing)) != "pass"


def test_labels_from_a_queue_give_two_extremes_and_no_rate(nda):
    units, full, retrieval, differing = nda
    doubts = read("ratings/full.excerpts.jsonl", "verdict")
    queue = sorted(full, key=lambda case: doubts[case] == "accept")[: len(full) // 10]
    labelled = [{case: loss[case] for case in queue} for loss in (full, retrieval)]
    assert sum(labelled[0].values()) > sum(labelled[1].values())  # the better one looks worse
    sample = differences(whole_matters(units), *labelled, differing)
    best, worst = weighted_rate(sample)
    assert best < (140 - 262) / 1037 < 0 < worst
    assert gate_four(sample) == "hold"


def test_a_rehearsal_forecasts_matters_hours_and_chances(nda):
    units, full, retrieval, differing = nda
    design = whole_matters(units)
    better = rehearse(differences(design, full, retrieval, differing), 0.05, 0.05, 30)
    assert better.passes > 0.95
    assert 15 < better.matters_needed < 30
    assert better.review_hours(30, minutes_per_case=2) == pytest.approx(17)
    worse = rehearse(differences(design, retrieval, full, differing), 0.05, 0.05, 200)
    assert (worse.passes, worse.matters_needed) == (0, None)
    equal = rehearse(with_differences([0] * 5), 0.05, 0.05, 63)
    assert (equal.passes, equal.matters_needed) == (0, 64)
