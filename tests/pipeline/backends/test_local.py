import huggingface_hub
import pytest

from metis_review.home import Home
from pipeline.backends.local.entailment import load_model
from pipeline.candidates import open_agent, parse_config
from pipeline.contracts import Document
from pipeline.environment import Environment
from pipeline.errors import UnavailableError
from pipeline.rubric import Rubric
from tests.pipeline.notices import RUBRIC

MODELS = Home.current().cache / "models"
LOCAL = parse_config({"backend": "local"})
CLAIM = {"claim": "The tenant paid the rent."}


def ask(text, **field):
    rubric = Rubric(fields=[{"id": "asked"} | field], rules=RUBRIC.rules[:1])
    agent = open_agent(LOCAL, Environment(MODELS))
    return agent.answer(rubric, Document(id="record", text=text), rubric.fields)[0]


def test_the_converted_model_gives_the_original_s_probabilities():
    passage = "The available record does not establish that notice was delivered."
    inference = load_model(MODELS).infer(passage, "Notice was delivered.")
    assert inference == pytest.approx((0.701, 0.210, 0.088), abs=0.08)


@pytest.mark.parametrize(
    ("sentence", "label"),
    [
        ("The tenant paid the rent in full on Monday.", "supported"),
        ("The tenant never paid the rent.", "contradicted"),
    ],
)
def test_a_claim_is_answered_with_the_passage_that_decides_it(sentence, label):
    answer = ask(f"The lease began in May. {sentence}", **CLAIM)
    assert (answer.label, answer.status) == (label, "accepted")
    assert [citation.quote for citation in answer.evidence] == [sentence]


@pytest.mark.parametrize("text", ["The lease began in May.", "", " \n"])
def test_silence_leaves_a_claim_open(text):
    assert ask(text, **CLAIM).label == "insufficient"


def test_conflicting_passages_are_flagged():
    assert ask(
        "The tenant paid the rent on Monday. The tenant never paid the rent.", **CLAIM
    ).ambiguous


@pytest.mark.parametrize(
    ("field", "text", "label"),
    [
        (
            {
                "question": "How was it sent?",
                "labels": {"post": "It was mailed.", "phone": "It was a call."},
            },
            "The landlord sent the letter by registered mail.",
            "post",
        ),
        (
            {"question": "Was the lease signed?", "labels": ["Yes", "No"]},
            "The lease was never signed.",
            "No",
        ),
        (
            {"question": "When did the lease end?", "type": "date"},
            "Rent fell due on 1 May 2023. The lease ended on March 3, 2024.",
            "2024-03-03",
        ),
        (
            {"question": "How much is the deposit?", "type": "amount"},
            "The rent is $900. The deposit is $1,250.50.",
            "1250.5 USD",
        ),
        (
            {"question": "What is the price?", "type": "amount"},
            "The price is $2.5 million.",
            "not stated",
        ),
        ({"question": "When did it end?", "type": "date"}, "It ended on 03/04/2024.", "not stated"),
    ],
)
def test_questions_are_attempted_too(field, text, label):
    assert ask(text, **field).label == label


def test_it_abstains_from_what_it_cannot_answer():
    answer = ask("The tenant paid.", question="Summarise the dispute.", type="answer")
    assert (answer.outcome, answer.label) == ("abstained", "")


def test_a_long_record_costs_the_model_no_more_than_a_short_one():
    infer = load_model(MODELS).infer
    before = infer.cache_info().misses
    ask(" ".join(f"The tenant paid bill {number} late." for number in range(3000)), **CLAIM)
    assert infer.cache_info().misses - before == LOCAL.passages


def test_a_model_that_cannot_be_downloaded_holds_the_run(environment, monkeypatch):
    def offline(*_, **__):
        raise ConnectionError("no network")

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", offline)
    with pytest.raises(UnavailableError, match=r"could not be downloaded.*no network"):
        open_agent(LOCAL, environment)
