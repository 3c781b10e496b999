import pytest

from metis_review.rules.authority import Action
from tests.api.calling import Program
from tests.records.drafts import agreement


def items(*numbers):
    return [{"id": f"r{number}", "text": agreement(number, 20)} for number in numbers]


@pytest.mark.parametrize(
    ("policy", "asked", "left"),
    [
        (0, {}, 10),
        (0, {"seal": 0.2, "seed": 1}, 8),
        (0.3, {}, 7),
        (0.3, {"seal": 0.5}, 5),
        (0.3, {"partition": "development"}, 10),
    ],
)
def test_the_policy_seals_its_share_unless_the_import_says_otherwise(firm, policy, asked, left):
    firm.set_policy(sealed_share=policy)
    program = Program(firm, "custodian")

    first, again = (program.post("records", items=items(*range(10)), **asked) for _ in range(2))

    assert first.json()["sealed"].get("matters", 0) == 10 - left
    assert again.json()["unchanged"] == 10
    assert len(firm.export("records")) == left


def test_a_token_that_may_not_seal_cannot_pass_over_the_policy_unawares(firm):
    firm.set_policy(sealed_share=0.3)
    program = Program(firm, "custodian", Action.IMPORT_RECORDS)

    assert "seals 30%" in program.post("records", items=items(1)).json()["error"]
    assert program.post("records", items=items(1), partition="development").json()["added"] == 1


def test_matters_that_are_sent_one_at_a_time_are_sealed_too(firm):
    program = Program(firm, "custodian")
    for number in range(40):
        program.post("records", items=items(number), seal=0.3, seed=7)

    assert 6 <= 40 - len(firm.export("records")) <= 18
