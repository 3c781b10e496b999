import re

import pytest

from metis_review.ledger.models import Entry
from metis_review.reports.exports import EXPORTS
from metis_review.reviews.actions import leasing
from metis_review.reviews.models import Judgment, Lane, Question
from metis_review.rules.settlement import Response
from metis_review.workflows import reviewing
from metis_review.workflows.asking import request_review
from tests.crawl import crawl
from tests.firm import FIELD, statement

MACHINE = "scarlet ibis"
JUDGE = "grey plover"
PEER = "blue heron"


def without_csrf_token(response):
    assert response.status_code == 200
    return re.sub(r'(csrfmiddlewaretoken" value=")\w+', r"\1", response.text)


def machine_says(label, **output):
    return lambda firm: firm.ask("r1", label=label, **output)


def peer_says(label, note):
    def happen(firm):
        firm.ask("r1")
        firm.answer("paralegal-2", label, note=note)

    return happen


def chosen_for_another_reason(firm):
    changes = {"purpose": "expiry", "severity": "high", "tags": ["negation"], "sampled": True}
    Question.objects.filter(project=firm.project).update(note="Other.", due_at=None, **changes)


@pytest.mark.parametrize(
    "change",
    [
        machine_says("supported", rationale=MACHINE, evidence=[{"start": 0, "end": 20}]),
        machine_says(
            "contradicted", status="contested", evidence=[{"quote": "Costs were reserved."}]
        ),
        machine_says("nonsense", evidence=[{"quote": "Not in the record."}]),
        peer_says("insufficient", PEER),
        peer_says("contradicted", "Another note."),
        chosen_for_another_reason,
    ],
)
def test_the_blind_page_has_the_same_bytes_whatever_machines_and_peers_say(firm, change):
    firm.add_records("r1")
    request_review(firm.operator, firm.record("r1"), FIELD, "A doubt.")
    client = firm.client("paralegal")
    before = without_csrf_token(client.get(firm.url("review")))
    assert "Lock my answer" in before

    leasing.release(firm.actor("paralegal"), Lane.REVIEW)
    change(firm)

    assert without_csrf_token(client.get(firm.url("review"))) == before


@pytest.fixture
def awaiting_a_second_opinion(firm):
    firm.add_records("r1")
    firm.add_outputs({"record": "r1", "label": "supported", "rationale": MACHINE})
    firm.add_ratings({"record": "r1", "verdict": "reject", "reason": JUDGE})
    firm.work()
    firm.answer("paralegal-2", "insufficient", note=PEER)
    return firm.question("r1")


def everything_sent_to(firm, name):
    readable = [kind for kind, export in EXPORTS.items() if firm.actor(name).may(export.needs)]
    exported = [str(firm.export(kind, name)) for kind in readable]
    return "\n".join([*crawl(firm, name).values(), *exported])


@pytest.mark.parametrize("name", ["paralegal", "attorney"])
def test_no_page_or_export_reveals_anything_before_the_lock(firm, awaiting_a_second_opinion, name):
    sent = everything_sent_to(firm, name)

    assert "A courier delivered the notice" in sent
    assert [marker for marker in (MACHINE, JUDGE, PEER) if marker in sent] == []


def test_the_lock_reveals_the_machine_and_still_not_the_peer(firm, awaiting_a_second_opinion):
    (question,) = firm.offered("paralegal")
    reviewing.lock(firm.actor("paralegal"), question, statement(question, "supported"))

    sent = everything_sent_to(firm, "paralegal")

    assert [marker for marker in (MACHINE, JUDGE, PEER) if marker in sent] == [MACHINE, JUDGE]


def test_finishing_before_the_lock_reveals_nothing(firm, awaiting_a_second_opinion):
    (question,) = firm.offered("paralegal")
    form = {"answer": "supported", "found_nothing": "on"}

    response = firm.client("paralegal").post(firm.url("finish", question.pk), form)

    assert "Lock your own answer first" in response.text
    assert MACHINE not in response.text


def test_declining_a_question_opens_no_way_to_its_reveal(firm, awaiting_a_second_opinion):
    firm.answer("paralegal", Response.OUT_OF_SCOPE)
    declined = Judgment.objects.filter(project=firm.project).latest("id")

    assert firm.client("paralegal").get(firm.url("reopen", declined.pk)).status_code == 404
    assert MACHINE not in everything_sent_to(firm, "paralegal")


def test_an_adjudicator_sees_both_judgments_without_names_after_their_own(
    firm, awaiting_a_second_opinion
):
    firm.answer("paralegal", "contradicted", note="A second note.")
    client, url = firm.client("attorney"), firm.url("review", lane="adjudication")
    assert PEER not in client.get(url).text

    (question,) = firm.offered("attorney", Lane.ADJUDICATION)
    reviewing.lock(firm.actor("attorney"), question, statement(question, "supported"))

    page = client.get(url).text
    assert PEER in page
    assert "A second note." in page
    assert firm.username("paralegal") not in page


def test_every_question_on_a_record_is_locked_before_any_is_revealed(firm):
    firm.ask("r1", rationale=MACHINE)
    firm.ask("r1", field="written", rationale=MACHINE)
    client = firm.client("paralegal")
    first, second = firm.offered("paralegal")

    client.post(firm.url("lock", first.pk), {"answer": "supported"})
    assert MACHINE not in client.get(firm.url("review", question=first.pk)).text

    client.post(firm.url("lock", second.pk), {"answer": "supported"})
    assert MACHINE in client.get(firm.url("review")).text


def test_choosing_to_look_is_logged_and_marks_a_later_judgment(firm):
    question = firm.ask("r1", rationale=MACHINE)
    client, case = firm.client("paralegal"), (question.record_id, FIELD)

    client.post(firm.url("look", *case))

    assert MACHINE in client.get(firm.url("case", *case)).text
    assert Entry.objects.filter(project_id=firm.project.pk, action="case.looked_at").count() == 1
    assert MACHINE not in client.get(firm.url("review")).text
    firm.answer("paralegal", "supported")
    assert firm.export("decisions")[0]["judgments"][0]["exposed"] is True


def test_a_ruling_is_closed_while_its_case_is_asked_again(firm):
    firm.ask("r1")
    firm.answer("paralegal-2", "supported", note=PEER)
    assert PEER in everything_sent_to(firm, "paralegal")

    request_review(firm.operator, firm.record("r1"), FIELD, "A doubt.")

    assert PEER not in everything_sent_to(firm, "paralegal")


def test_the_browser_is_told_to_keep_no_copy_of_a_review_screen(firm):
    firm.ask("r1")

    assert "no-store" in firm.client("paralegal").get(firm.url("review"))["Cache-Control"]
