import json

import pytest

from pipeline.contracts import Answer
from pipeline.judges import open_judge, parse_config
from tests.pipeline.notices import DELIVERED, LETTER, RUBRIC
from tests.stand_in import message, task_of

RIGHT = Answer(field="delivered", label="supported", evidence=[{"quote": "The notice"}])
WRONG = Answer(field="delivered", label="contradicted", rationale="It never came.")
CORRECT = {"criterion": "correct", "verdict": "reject"}


@pytest.fixture
def judge(server, environment):
    return open_judge(parse_config(server.config()), environment)


def test_each_criterion_is_rated_with_citations(judge, server):
    correct = CORRECT | {"quotes": ["by hand"], "probability": 0.1, "tags": ["negation", "odd"]}
    server.script = [
        message({"ratings": [{"criterion": "grounded", "verdict": "abstain"}, correct]})
    ]
    first, second = judge.rate(RUBRIC, DELIVERED, LETTER, WRONG)
    assert (first.verdict, first.probability, first.tags) == ("reject", 0.1, ("negation",))
    assert first.evidence[0].start == LETTER.text.index("by hand")
    assert (second.criterion, second.verdict) == ("grounded", "abstain")


def test_nothing_that_could_tell_candidates_apart_reaches_the_judge(judge, server):
    telling = Answer(
        field="delivered",
        label="supported",
        evidence=[{"start": 0, "end": 10}],
        trajectory=[{"name": "the new candidate"}],
        status="fixed",
        tokens=7,
    )
    for answer in (RIGHT, telling):
        judge.rate(RUBRIC, DELIVERED, LETTER, answer)
    assert server.requests[0] == server.requests[1]


@pytest.mark.parametrize(
    "reply",
    [
        message("GRID: C"),
        message({"ratings": [CORRECT]}, "max_tokens"),
        message({"ratings": [CORRECT | {"probability": 7}]}),
        message({"ratings": [CORRECT, CORRECT | {"verdict": "accept"}]}),
    ],
)
def test_an_unreadable_reply_is_no_verdict_and_is_kept(judge, server, reply):
    server.script = [reply]
    ratings = judge.rate(RUBRIC, DELIVERED, LETTER, RIGHT)
    raw = reply.body["content"][0]["text"]
    assert [(rating.verdict, rating.raw) for rating in ratings] == [("no_verdict", raw)] * 2


def test_a_judge_that_favours_the_first_place_is_caught_by_the_swap(judge):
    comparison = judge.compare(RUBRIC, DELIVERED, LETTER, (RIGHT, WRONG), seed=0, swap_share=1)
    assert {(each.swapped, each.winner) for each in comparison.showings} == {
        (False, "first"),
        (True, "second"),
    }
    assert comparison.winner == "no_verdict"


def test_the_winner_names_the_answer_and_not_its_place(judge, server):
    def prefer_right(request):
        shown = json.loads(task_of(request).splitlines()[-1])
        return message({"winner": "first" if shown["first"]["label"] == "supported" else "second"})

    server.respond = prefer_right
    comparison = judge.compare(RUBRIC, DELIVERED, LETTER, (WRONG, RIGHT), seed=0, swap_share=1)
    assert comparison.winner == "second"


def test_the_seed_fixes_a_fair_order_and_the_sample_of_swaps(environment):
    judge = open_judge(parse_config({"backend": "recorded"}), environment)

    def orders():
        pair = (RIGHT, WRONG)
        compared = (judge.compare(RUBRIC, DELIVERED, LETTER, pair, seed=n) for n in range(400))
        return [[showing.swapped for showing in each.showings] for each in compared]

    assert orders() == orders()
    assert 170 < sum(order[0] for order in orders()) < 230
    assert 55 < sum(len(order) == 2 for order in orders()) < 105


def test_saved_replies_are_read_as_live_ones_are(environment):
    saved = {"letter": {"delivered": {"contradicted": json.dumps({"ratings": [CORRECT]})}}}
    config = parse_config({"backend": "recorded", "criteria": {"correct": ""}, "ratings": saved})
    judge = open_judge(config, environment)
    assert judge.rate(RUBRIC, DELIVERED, LETTER, WRONG)[0].verdict == "reject"
    assert judge.rate(RUBRIC, DELIVERED, LETTER, RIGHT)[0].verdict == "no_verdict"


def test_judges_with_other_criteria_are_other_judges():
    usual = parse_config({"backend": "anthropic"})
    other = parse_config({"backend": "anthropic", "criteria": {"polite": "It is polite."}})
    assert usual.digest() != other.digest()
    assert parse_config(usual.model_dump(mode="json")).digest() == usual.digest()
    assert (usual.destination, parse_config({"backend": "local"}).destination) == (
        "https://api.anthropic.com",
        None,
    )
