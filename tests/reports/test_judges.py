import json

import pytest

from metis_review.reports.judges import judge_figures
from metis_review.runs.access import access_candidate
from metis_review.runs.models import Attempt, Judge, Rating, Signal
from tests.firm import FIELD, Firm
from tests.machines import add_candidate, add_judge
from tests.reports.reading import text_of_page
from tests.shared import SHARED
from tests.studies import firm_from


def test_the_page_shows_that_the_nda_judge_accepts_103_of_140_errors(db):
    firm = firm_from("nda", "full")
    client, judge = (
        firm.client("developer"),
        Judge.objects.get(project=firm.project, name="excerpts"),
    )

    assert "1,037 1,037 103 of 140 73.6%" in text_of_page(client.get(firm.url("judges")))
    page = text_of_page(client.get(firm.url("judge", judge.pk)))
    assert "It accepts 103 of 140 errors" in page
    assert "in the half held out" in page
    (card,) = judge_figures(firm.operator).scorecards
    assert card.by_tag["missingness"].total == 99


def test_gold_from_the_queue_gives_no_share_and_no_calibration(firm):
    firm.add_records("b")
    firm.ask("a", label="contradicted")
    firm.add_outputs({"record": "b", "label": "supported"})
    firm.add_ratings({"record": "b", "verdict": "accept"})
    firm.add_labels({"record": "a", "label": "supported"})

    (card,) = judge_figures(firm.operator).scorecards

    assert (card.confusion.errors.rejected, card.rated, card.calibration) == (1, 2, None)
    assert "0.0%" not in text_of_page(firm.client("developer").get(firm.url("judges")))


def test_stated_probabilities_are_set_against_gold_and_scored_only_on_a_whole_set(firm):
    keys = [f"r{number}" for number in range(20)]
    firm.add_records(*keys)
    firm.add_outputs(*({"record": key, "label": "supported"} for key in keys))
    firm.add_ratings(*({"record": key, "verdict": "accept", "probability": 0.95} for key in keys))
    url = firm.url("judge", Judge.objects.get(project=firm.project, name="judge").pk)
    firm.add_labels(*({"record": key, "label": "contradicted"} for key in keys[:10]))
    partly = text_of_page(firm.client("developer").get(url))
    firm.add_labels(*({"record": key, "label": "supported"} for key in keys[10:]))

    wholly = text_of_page(firm.client("developer").get(url))

    assert "90% to 100% 95.0% 0 of 10" in partly
    assert "too sure" not in partly
    assert "Brier" not in partly
    assert "90% to 100% 95.0% 10 of 20 50.0% (29.9% to 70.1%) too sure" in wholly
    assert "no better than the overall error rate" in wholly


def test_a_judge_that_runs_on_the_candidates_own_model_is_marked(firm):
    other = {"model": "another", "price": {"input": 1, "output": 1}}
    add_candidate(firm, {"backend": "anthropic"})
    firm.add_records("a")
    attempt = Attempt.objects.create(
        **firm.record("a").case(FIELD),
        candidate=access_candidate(firm.operator, "agent"),
        outcome="answered",
        label="supported",
    )
    for name, config in (("twin", {}), ("other", other)):
        judge = add_judge(firm, {"backend": "anthropic"} | config, name)
        Rating.objects.create(**attempt.same_case(), attempt=attempt, judge=judge, verdict="accept")

    page = text_of_page(firm.client("developer").get(firm.url("judges")))

    assert "twin agent same model" in page
    assert "other agent counts only" in page


def test_an_answer_is_accepted_only_if_it_meets_every_criterion(firm):
    firm.add_records("a")
    firm.add_outputs({"record": "a", "label": "supported"})
    firm.add_ratings(
        {"record": "a", "criterion": "correct", "verdict": "accept"},
        {"record": "a", "criterion": "grounded", "verdict": "reject"},
    )
    firm.add_labels({"record": "a", "label": "insufficient"})

    (card,) = judge_figures(firm.operator).scorecards

    assert (card.serious.errors.rejected, card.confusion.total) == (1, 1)
    assert card.by_criterion["correct"].errors.accepted == 1


def test_a_rejection_carries_the_judges_tags_but_cannot_make_itself_critical(firm):
    firm.add_records("a")
    firm.add_outputs({"record": "a", "label": "supported"})
    firm.add_ratings({"record": "a", "verdict": "reject", "tags": ["negation", "overreach"]})
    firm.work()

    signal = Signal.objects.get(record=firm.record("a"), kind="rejected")
    assert (signal.tags, signal.severity) == (["negation"], "medium")


@pytest.mark.parametrize("name", ["gpt4_vanilla", "chatgpt_vanilla", "chatgpt_cot"])
def test_a_pairwise_run_gives_the_figures_recorded_for_llmbar(db, name):
    pairs, recorded = (
        json.loads((SHARED / f"llmbar/{name}.{kind}.json").read_bytes())
        for kind in ("result", "statistics")
    )
    firm = Firm({"name": "Pairs", "fields": [{"id": "f", "question": "Which?", "labels": [1, 2]}]})
    cases = {f"p{number}": pair for number, pair in enumerate(pairs)}
    firm.add_records(*cases)
    for label in "12":
        rows = ({"record": key, "field": "f", "label": label} for key in cases)
        firm.add_outputs(*rows, candidate=f"output-{label}")
    firm.add_labels(
        *({"record": k, "field": "f", "label": str(p["label"])} for k, p in cases.items())
    )

    def reply(pair, shown_first):
        winner = pair["results"][0][f"swap = {shown_first == '2'}"]["winner"]
        return json.dumps({"winner": winner and ("first" if winner == shown_first else "second")})

    saved = {
        key: {"f": {label: reply(pair, label) for label in "12"}} for key, pair in cases.items()
    }
    add_judge(firm, {"backend": "recorded", "preferences": saved})
    client = firm.client("developer")
    chosen = {"judge": "second", "candidate": "output-1", "rival": "output-2", "both_orders": "on"}
    started = client.post(firm.url("start_judging"), chosen)
    firm.work()

    (contest,) = judge_figures(firm.operator).contests
    for key, rate in {
        "correct_False": contest.both_orders.right_original,
        "correct_True": contest.both_orders.right_swapped,
        "correct_both": contest.with_people,
        "equal": contest.steady,
    }.items():
        assert recorded[key].startswith(f"{rate.count} / {rate.total} =")
    assert str(contest.steady) in text_of_page(client.get(firm.url("judges")))
    assert f"Prefers output-1 {contest.winners['first']}" in text_of_page(client.get(started.url))
