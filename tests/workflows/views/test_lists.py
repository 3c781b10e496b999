"""Like questions down one page, and going from there to the desk."""

import pytest

from metis_review.decisions.models import Decision
from metis_review.records.models import Wall
from metis_review.reviews.models import Judgment
from metis_review.rules.authority import Action
from tests.firm import FIELD, text_of

GROUP = {"field": FIELD, "dispute": "contradicted / insufficient"}


@pytest.fixture
def ids(firm):
    """Two disputes of one group, and a third of another. The attorney has opened the first."""
    firm.add_records("r1", {"id": "r2", "text": text_of("r2"), "jurisdiction": "Ontario"})
    firm.ask("r1", "r2", "r3")
    for key, second in (("r1", "contradicted"), ("r2", "contradicted"), ("r3", "supported")):
        firm.answer("paralegal", "insufficient", key=key)
        firm.answer("paralegal-2", second, key=key)
    rows = firm.client("attorney").get(firm.url("dispute_list", **GROUP)).context["rows"]
    return [question.id for question, _ in rows]


def test_a_note_that_was_cleared_in_a_list_stays_cleared(firm, ids):
    client, url = firm.client("attorney"), firm.url("dispute_list", **GROUP)

    for note, shown in (("blue heron", True), ("", False)):
        page = client.post(url, {"question": ids, f"{ids[0]}-note": note}, follow=True).text
        assert ("blue heron" in page) == shown


def test_a_wall_raised_meanwhile_loses_no_other_row(firm, ids):
    Wall.objects.create(member=firm.member("attorney"), matter=firm.record("r1").matter)
    form = {f"{pk}-answer": "insufficient" for pk in ids}
    form |= {f"{pk}-found_nothing": "on" for pk in ids} | {"question": ids}

    firm.client("attorney").post(firm.url("dispute_list", **GROUP), form)

    assert [decision["record"] for decision in firm.export("decisions")] == ["r2"]


def test_a_decision_made_down_a_list_is_limited_to_its_records_jurisdiction(firm, ids):
    form = {"question": ids, f"{ids[1]}-answer": "supported", f"{ids[1]}-found_nothing": "on"}

    firm.client("attorney").post(firm.url("dispute_list", **GROUP), form)

    assert Decision.objects.get(project=firm.project).jurisdiction == "Ontario"


def test_a_list_never_mixes_fields_under_one_question(firm, ids):
    assert firm.client("attorney").get(firm.url("dispute_list")).url == firm.url("disputes")


@pytest.mark.parametrize(
    ("dispute", "key"), [(GROUP["dispute"], "r1"), ("insufficient / supported", "r3")]
)
def test_after_a_list_the_desk_shows_one_record_of_the_chosen_group(firm, ids, dispute, key):
    url = firm.url("review", lane="adjudication", field=FIELD, dispute=dispute)

    context = firm.client("attorney").get(url).context

    assert (context["question"].record_name, context["on_record"]) == (key, 1)


def test_a_locked_answer_is_finished_before_another_group_is_begun(firm, ids):
    client = firm.client("attorney")
    client.post(firm.url("lock", ids[1], lane="adjudication"), {"answer": "supported"})

    other = firm.url("review", lane="adjudication", dispute="insufficient / supported")

    assert client.get(other).context["reveal"].initial.question_id == ids[1]


def test_a_correction_without_authority_is_refused_and_stays_in_the_form(firm):
    firm.ask("r1")
    firm.answer("paralegal", "supported")
    firm.set_grants(keep=lambda grant: grant.action != Action.VERIFY)
    final = Judgment.objects.get(project=firm.project, stage="final")
    form = {"answer": "insufficient", "found_nothing": "on", "change_reason": "blue heron"}

    page = firm.client("paralegal").post(firm.url("reopen", final.pk), form).text

    assert "no authority" in page
    assert "blue heron" in page


@pytest.mark.parametrize(
    ("search", "counts"),
    [
        ({"q": "R1"}, [2]),
        ({"q": "supported"}, [1]),
        ({"q": "was delivered"}, [2, 1]),
        ({"q": "heron"}, []),
        ({"field": "written"}, []),
    ],
)
def test_a_search_of_the_disputes_finds_whole_groups(firm, ids, search, counts):
    page = firm.client("attorney").get(firm.url("disputes", **search))

    assert [group["count"] for group in page.context["page"]] == counts
    assert ("Nothing matches" in page.text) == (not counts)
