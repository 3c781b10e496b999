import pytest

from pipeline.contracts import Answer, Document
from pipeline.judges import open_judge, parse_config
from pipeline.rubric import Field
from tests.pipeline.notices import DELIVERED, LETTER, RUBRIC


@pytest.fixture
def judge(environment):
    return open_judge(parse_config({"backend": "local"}), environment)


def rate(judge, text, label, quote=None, field=DELIVERED):
    answer = Answer(field=field.id, label=label, evidence=[{"quote": quote or text}])
    ratings = judge.rate(RUBRIC, field, Document(id="record", text=text), answer)
    return {rating.criterion: (rating.verdict, *rating.tags) for rating in ratings}


@pytest.mark.parametrize(
    ("text", "label", "expected"),
    [
        ("The notice was delivered no later than May.", "supported", ("accept",)),
        ("The notice was delivered, but it was not read.", "supported", ("accept",)),
        ("The notice was never delivered.", "contradicted", ("accept",)),
        ("The notice was never delivered.", "supported", ("reject", "negation")),
        ("No proof exists that notice was delivered.", "contradicted", ("reject", "missingness")),
        ("The file does not show a delivered notice.", "contradicted", ("reject", "missingness")),
        ("The owner alleges that notice was delivered.", "supported", ("reject", "attribution")),
        ("The office closed at noon.", "supported", ("reject", "unsupported")),
        ("Notice is not delivered unless it is signed for.", "supported", ("abstain",)),
    ],
)
def test_it_reads_what_the_cited_passage_does_with_the_claim(judge, text, label, expected):
    assert rate(judge, text, label)["grounded"] == expected


def test_it_rejects_leaving_open_what_the_record_plainly_says(judge):
    assert rate(judge, LETTER.text, "insufficient") == {"complete": ("reject", "abstention")}


def test_a_conflict_may_be_left_open_but_not_passed_over(judge):
    text = "The notice was delivered on Monday. The notice was never delivered."
    assert rate(judge, text, "insufficient")["complete"] == ("accept",)
    assert rate(judge, text, "supported", text[:35])["complete"] == ("abstain",)


def test_it_gives_no_rating_where_it_has_nothing_to_go_on(judge):
    question = Field(id="how", question="How was it sent?", labels=["post", "hand"])
    assert rate(judge, LETTER.text, "post", field=question) == {}
    assert judge.rate(RUBRIC, DELIVERED, LETTER, Answer(field="delivered", outcome="failed")) == []


def test_it_prefers_the_better_answer_in_either_order(judge):
    pair = tuple(Answer(field="delivered", label=each) for each in ("contradicted", "supported"))
    comparison = judge.compare(RUBRIC, DELIVERED, LETTER, pair, seed=1, swap_share=1)
    assert [showing.winner for showing in comparison.showings] == ["second", "second"]
