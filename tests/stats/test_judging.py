import json

import pytest

from metis_review.stats.intervals import Rate
from metis_review.stats.judging import (
    Comparison,
    Verdicts,
    confusion,
    confusion_across_matters,
    pairwise_accuracy,
)
from tests.shared import SHARED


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


def test_a_judge_s_intervals_count_matters_and_not_their_cases():
    marks = [(f"m{n}", "accept" if n < 3 else "reject", n < 8) for n in range(12)]
    result = confusion_across_matters(marks * 17)
    assert result.false_acceptance == Rate(51, 136)
    assert result.false_acceptance.interval == pytest.approx(Rate(3, 8).interval)
    assert result.false_rejection.interval == pytest.approx(Rate(4, 4).interval)
