import pytest

from metis_review.reviews.models import Lane
from metis_review.rubrics.queries import current_rubric
from metis_review.workflows.calibration import start_round, stop_waiting
from tests.firm import FIELD

TEAM = ("paralegal-a", "paralegal-b", "attorney")


def start(firm):
    firm.add_records("r1")
    for name in TEAM:
        firm.member(name)
    (question,) = start_round(firm.actor("attorney"), 1, [FIELD])
    return question


def test_everyone_labels_the_same_case_and_nobody_sees_an_answer_until_all_have(firm):
    question = start(firm)
    assert [firm.offered(name) for name in TEAM] == [[question]] * 3

    firm.answer("paralegal-a", "supported")
    firm.answer("attorney", "insufficient")
    assert "Shown when everyone" in firm.client("attorney").get(firm.url("calibration")).text
    firm.answer("paralegal-b", "supported")

    page = firm.client("attorney").get(firm.url("calibration")).text
    assert "<strong>insufficient</strong> (you); <strong>supported</strong>;" in page
    assert firm.username("paralegal-a") not in page
    assert firm.offered("attorney", Lane.ADJUDICATION) == [question]


def test_home_suggests_a_round_to_the_attorney_until_one_has_begun(firm):
    def is_suggested():
        return "Hold a calibration round" in firm.client("attorney").get(firm.url("home")).text

    firm.add_records("r1")
    assert is_suggested()

    start(firm)
    assert not is_suggested()


@pytest.mark.parametrize(("definition", "asked"), [("", 0), ("Nothing shows receipt.", 1)])
def test_a_new_definition_asks_the_fields_gold_again_and_an_example_does_not(
    firm, definition, asked
):
    question = start(firm)
    firm.add_records("r2")
    firm.add_labels({"record": "r2", "label": "supported"})
    form = {"based_on": 1, "text": 0, "label": "insufficient", "definition": definition}

    firm.client("attorney").post(firm.url("example", question.pk), form)
    firm.work()

    assert len(firm.offered("paralegal-a", key="r2")) == asked


def test_a_round_can_be_closed_without_a_straggler(firm):
    start(firm)
    firm.answer("paralegal-a", "supported")
    firm.answer("attorney", "supported")

    stop_waiting(firm.actor("attorney"))

    assert [decision["basis"] for decision in firm.export("decisions")] == ["agreed"]
    assert firm.offered("paralegal-b") == []


def test_a_difference_becomes_an_example_on_other_matters_blind_screens(firm):
    question = start(firm)
    form = {
        "based_on": 1,
        "text": 0,
        "label": "insufficient",
        "definition": "Nothing shows receipt.",
    }

    firm.client("attorney").post(firm.url("example", question.pk), form)

    (example,) = current_rubric(firm.operator).rubric.field(FIELD).examples
    shown = f'{example.text} <span class="badge">insufficient'
    assert shown not in firm.client("paralegal-a").get(firm.url("review")).text
    firm.ask("r2")
    page = firm.client("paralegal-c").get(firm.url("review")).text
    assert shown in page
    assert "Nothing shows receipt." in page
