import json

import pytest

from metis_review.stats.intervals import Rate
from metis_review.stats.judging import (
    Comparison,
    Verdicts,
    calibration,
    confusion,
    is_held_out,
    pairwise_accuracy,
)
from tests.shared import SHARED

MATTERS = [f"matter-{number}" for number in range(60)]


def rows(path):
    return [json.loads(line) for line in (SHARED / path).read_bytes().splitlines()]


def test_abstentions_and_unreadable_replies_are_neither_pass_nor_fail():
    result = confusion((verdict, True) for verdict in ["accept", "abstain", *["no_verdict"] * 2])
    assert result.errors == Verdicts(accepted=1, rejected=0, abstained=1, no_verdict=2)
    assert (result.false_acceptance, result.recall) == (Rate(1, 4), Rate(0, 4))
    assert result.false_rejection.value is None


def test_the_nda_judge_accepts_103_of_140_errors():
    gold, given = (
        {(row["record"], row["field"]): row["label"] for row in rows(path)}
        for path in ("nda/labels.jsonl", "nda/outputs/full.jsonl")
    )
    result = confusion(
        (row["verdict"], gold[row["record"], row["field"]] != given[row["record"], row["field"]])
        for row in rows("nda/ratings/full.excerpts.jsonl")
    )
    assert result.false_acceptance == Rate(103, 140)


def test_figures_match_those_recorded_for_realmistake():
    answers = rows("realmistake/labels_and_verdicts.jsonl")
    recorded = json.loads((SHARED / "realmistake/recorded_metrics.json").read_bytes())
    verdicts = {"error": "reject", "no_error": "accept", None: "no_verdict"}
    groups = {(a["task"], a["response_model"], judge) for a in answers for judge in a["verdicts"]}
    assert len(groups) == 24
    for task, model, judge in groups:
        result = confusion(
            (verdicts[answer["verdicts"][judge]], answer["human_label"] == "error")
            for answer in answers
            if (answer["task"], answer["response_model"]) == (task, model)
        )
        for name in ("accuracy", "precision", "recall"):
            assert getattr(result, name).value == pytest.approx(recorded[task][model][judge][name])


@pytest.mark.parametrize("judge", ["gpt4_vanilla", "chatgpt_vanilla", "chatgpt_cot"])
def test_pairwise_figures_match_those_recorded_for_llmbar(judge):
    pairs, recorded = (
        json.loads((SHARED / f"llmbar/{judge}.{kind}.json").read_bytes())
        for kind in ("result", "statistics")
    )
    result = pairwise_accuracy(
        Comparison(
            str(pair["label"]),
            pair["results"][0]["swap = False"]["winner"],
            pair["results"][0]["swap = True"]["winner"],
        )
        for pair in pairs
    )
    for name, rate in {
        "correct_False": result.right_original,
        "correct_True": result.right_swapped,
        "correct_both": result.right_in_both,
        "equal": result.positional_agreement,
    }.items():
        assert recorded[name].startswith(f"{rate.count} / {rate.total} =")
    assert f"{result.accuracy.value:.1%}" == recorded["correct_average"]


def test_two_missing_verdicts_do_not_agree():
    result = pairwise_accuracy([Comparison("a", None, None)])
    assert (result.positional_agreement, result.no_verdict) == (Rate(0, 1), Rate(2, 2))


def test_a_judge_that_is_right_on_held_out_matters_lowers_risk():
    result = calibration(
        (matter, *rating) for matter in MATTERS for rating in [("accept", False), ("reject", True)]
    )
    assert (result.brier, result.brier_without_judge) == (0, 0.25)
    assert result.acceptance_lowers_risk


def test_a_judge_that_is_right_only_on_the_fitting_matters_does_not():
    result = calibration(
        (matter, verdict, (verdict == "accept") == is_held_out(matter))
        for matter in MATTERS
        for verdict in ("accept", "reject")
    )
    assert [(row.predicted.value, row.observed.value) for row in result.rows] == [(0, 1), (1, 0)]
    assert (result.brier, result.acceptance_lowers_risk) == (1, False)


def test_a_verdict_never_seen_in_fitting_is_given_the_overall_error_rate():
    result = calibration(
        (matter, "abstain" if is_held_out(matter) else "accept", is_error)
        for matter in MATTERS
        for is_error in (True, False)
    )
    assert (result.brier, result.acceptance_lowers_risk) == (0.25, False)


def test_labels_from_one_matter_calibrate_nothing():
    result = calibration([("only", "accept", False), ("only", "reject", True)] * 50)
    assert (result.brier, result.acceptance_lowers_risk) == (None, False)
    assert "more matters" in result.explanation
