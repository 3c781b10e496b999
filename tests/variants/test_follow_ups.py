import pytest

from metis_review.records.models import Wall
from metis_review.reviews.statements import Findings
from metis_review.workflows.asking import request_review
from tests.firm import FIELD

WISH = "The same, with no courier."


@pytest.fixture
def asked_for(firm):
    firm.ask("a", "b")
    firm.answer("paralegal", "supported", key="a", findings=Findings(follow_up_tests=WISH))
    firm.answer("paralegal", "supported", key="b")


def listed(firm, name, **wanted):
    page = firm.client(name).get(firm.url("follow_ups", **wanted)).context["page"]
    return [decision.record.key for decision in page]


def test_a_follow_up_is_listed_until_a_test_is_written_on_its_case(firm, asked_for):
    client, url = firm.client("attorney"), firm.url("write_test_case", firm.record("a").pk)
    edit = {"text": "It was never sent.", "note": "No courier.", "effect": "unknown"}
    assert WISH in client.get(url).text

    client.post(url, edit | {"questions": "written"})
    assert listed(firm, "attorney", state="open") == ["a"]
    client.post(url, edit | {"text": "It was not sent.", "questions": FIELD})

    assert listed(firm, "attorney", state="open") == []
    assert listed(firm, "attorney", state="written") == ["a"]
    assert WISH not in client.get(url).text


def test_a_follow_up_is_closed_behind_a_wall_and_while_its_case_is_asked_again(firm, asked_for):
    Wall.objects.create(member=firm.member("developer"), matter=firm.record("a").matter)
    request_review(firm.actor("paralegal"), firm.record("a"), FIELD, "Unsure.")

    names = ("developer", "paralegal-2", "paralegal")
    assert [listed(firm, name) for name in names] == [[], [], ["a"]]
