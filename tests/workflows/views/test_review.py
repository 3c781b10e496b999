import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from metis_review.accounts import readings
from metis_review.accounts.models import Reading
from metis_review.records.models import Wall
from metis_review.reviews.actions import leasing
from metis_review.reviews.models import Draft, Judgment, Lane, Slot
from metis_review.reviews.routing import ANY
from tests.firm import Firm

HTMX = {"HX-Request": "true"}


def passage(question, index=0):
    return "{}-{}".format(*question.spans[index])


def answer(firm, client, question, final=None, **form):
    client.get(firm.url("review"))
    client.post(firm.url("lock", question.pk), form, headers=HTMX)
    form = {"span": passage(question)} | form | (final or {})
    return client.post(firm.url("finish", question.pk), form, headers=HTMX)


def test_a_double_click_gives_one_answer_and_moves_the_queue_one_step(firm):
    first = firm.ask("r1", "r2", "r3")
    client = firm.client("paralegal")
    client.get(firm.url("review"))
    form = {"answer": "supported", "span": passage(first)}

    for step in ("lock", "lock", "finish", "finish"):
        response = client.post(firm.url(step, first.pk), form, headers=HTMX)

    assert Judgment.objects.filter(project=firm.project).count() == 2
    assert "File r2 concerns" in response.text


def test_a_locked_answer_cannot_be_locked_again_as_something_else(firm):
    question = firm.ask("r1")
    client = firm.client("paralegal")
    client.get(firm.url("review"))

    for label in ("contradicted", "supported"):
        client.post(firm.url("lock", question.pk), {"answer": label})

    assert Judgment.objects.get(question=question).values == ["contradicted"]


@pytest.mark.parametrize("stage", ["initial", "final"])
def test_a_delayed_autosave_never_outlives_the_answer(firm, stage):
    question = firm.ask("r1", label="contradicted")
    client = firm.client("paralegal")
    draft = {"answer": "supported", "stage": stage, "typed_at": 1}
    client.get(firm.url("review"))
    client.post(firm.url("draft", question.pk), draft)

    answer(firm, client, question, answer="contradicted")
    client.post(firm.url("draft", question.pk), draft | {"typed_at": 2})

    assert firm.export("gold")[0]["label"] == "contradicted"
    assert not Draft.objects.filter(question=question).exists()
    assert "Contradicted" in client.get(firm.url("history")).text


def test_autosaves_that_arrive_out_of_order_leave_the_newer_draft(firm):
    question = firm.ask("r1")
    client = firm.client("paralegal")

    for typed_at, note in ((2, "newer"), (1, "older")):
        client.post(firm.url("draft", question.pk), {"note": note, "typed_at": typed_at})

    assert ">newer</textarea>" in client.get(firm.url("review")).text


def test_several_labels_can_be_marked_defensible(firm):
    question = firm.ask("r1")

    answer(firm, firm.client("paralegal"), question, answer="supported", also="insufficient")

    (gold,) = firm.export("gold")
    assert (gold["allowed"], gold["abstention_acceptable"]) == (["supported", "insufficient"], True)


def test_the_decision_record_holds_what_the_reviewer_added(firm):
    question = firm.ask("r1")
    added = {
        "rejected_interpretation": "That posting is delivery.",
        "prohibited_inference": "That the Tenant read it.",
        "unresolved_facts": "Who signed.",
        "follow_up_tests": "A refused delivery.",
        "jurisdiction": "Ohio",
    }
    dates = {
        "applies_from": "2020-01-01",
        "applies_until": "2030-01-01",
        "expires_on": "2999-01-01",
    }

    answer(firm, firm.client("paralegal"), question, added | dates, answer="supported", seconds=20)

    (decision,) = firm.export("decisions")
    assert {name: str(decision[name]) for name in added | dates} == added | dates


@pytest.mark.parametrize(
    ("field", "machine", "typed", "stored"),
    [
        ({"type": "date"}, "3 May 2024", "May 3, 2024", ["2024-05-03"]),
        ({"type": "amount"}, "1250 USD", "$1,250.00", ["1250 USD"]),
        ({"type": "party"}, "the tenant", "The  Tenant\nTenant", ["The Tenant", "Tenant"]),
        (
            {"type": "actions", "labels": ["search", "read"]},
            "search>read",
            "Search > read",
            ["search > read"],
        ),
    ],
)
def test_a_free_value_or_action_sequence_is_stored_in_one_spelling(
    db, field, machine, typed, stored
):
    firm = Firm({"fields": [{"id": "f", "question": "What?"} | field]})
    question = firm.ask("r1", field="f", label=machine)

    answer(firm, firm.client("paralegal"), question, answer=":value", value=typed)

    assert firm.export("gold")[0]["allowed"] == stored
    assert [signal for signal in firm.export("signals") if signal["kind"] == "gold"] == []


def test_an_ambiguous_date_is_refused_and_stays_in_the_form(db):
    firm = Firm({"fields": [{"id": "f", "question": "When?", "type": "date"}]})
    question = firm.ask("r1", field="f", label="2024-05-03")
    client = firm.client("paralegal")
    client.get(firm.url("review"))

    response = client.post(firm.url("lock", question.pk), {"answer": ":value", "value": "3/5/2024"})

    assert "could be more than one date" in response.text
    assert ">3/5/2024</textarea>" in response.text


def test_a_tool_choice_is_asked_with_the_tools_as_answers(db):
    tools = {"search": "Look it up.", "file": "File it with the court."}
    firm = Firm({"fields": [{"id": "f", "question": "Which?", "type": "tool", "labels": tools}]})
    question = firm.ask("r1", field="f", label="file")

    answer(firm, firm.client("paralegal"), question, answer="search")

    assert firm.export("decisions")[0]["rejected_interpretation"] == "That the answer is “file”."


def test_a_whole_answer_is_accepted_after_the_reveal_and_new_prose_is_asked_again(db):
    firm = Firm({"fields": [{"id": "f", "question": "Summarise it.", "type": "answer"}]})
    firm.add_records("r1")
    firm.add_outputs({"record": "r1", "field": "f", "label": "A notice was served in May."})
    firm.work()
    accept = {"also": "A notice was served in May."}

    answer(
        firm,
        firm.client("paralegal"),
        firm.question("r1", "f"),
        accept,
        answer=":value",
        value="Served.",
    )

    assert firm.export("gold")[0]["allowed"] == ["Served.", "A notice was served in May."]
    firm.add_outputs({"record": "r1", "field": "f", "label": "Never served."}, candidate="next")
    firm.work()
    assert firm.question("r1", "f").state == "open"


def test_markup_in_a_record_or_an_answer_stays_text(firm):
    markup = "<img src=x onerror=alert(1)>{{ 7|add:7 }}"
    firm.add_records({"id": "r1", "title": markup, "text": f"Notice {markup} was sent."})
    question = firm.ask("r1", label=markup, rationale=markup, evidence=[{"quote": markup}])
    client = firm.client("paralegal")
    pages = [client.get(firm.url("review")).text]

    client.post(firm.url("lock", question.pk), {"answer": "supported", "note": markup})
    pages.append(client.get(firm.url("review")).text)

    for page in pages:
        assert "<img src=x" not in page
        assert "&lt;img src=x onerror=alert(1)&gt;{{ 7|add:7 }}" in page


def test_a_cycle_takes_a_fixed_number_of_queries(firm):
    first = firm.ask(*(f"r{n}" for n in range(30)))
    client = firm.client("paralegal")
    client.get(firm.url("review"))
    form = {"answer": "supported", "span": passage(first), "record": first.record_id}

    with CaptureQueriesContext(connection) as queries:
        for step in ("lock", "finish"):
            client.post(firm.url(step, first.pk), form, headers=HTMX)

    assert len(firm.export("gold")) == 1
    assert len(queries) <= 50


def test_an_outsider_finds_no_project_and_a_visitor_is_asked_to_sign_in(firm, client):
    outsider = Firm().client("attorney")

    assert outsider.get(firm.url("review")).status_code == 404
    assert client.get(firm.url("review")).url.startswith("/accounts/login/")


def test_a_developer_is_never_offered_a_question(firm):
    firm.ask("r1")

    assert "no authority to answer" in firm.client("developer").get(firm.url("review")).text


def test_what_was_lately_decided_opens_only_after_the_lock_and_is_logged_as_read(firm):
    firm.ask("r1")
    firm.answer("paralegal", "supported")
    question, client = firm.ask("r2"), firm.client("attorney")
    client.get(firm.url("review"))
    address = firm.url("related", question.pk)
    assert "<blockquote>" not in client.get(address).text

    revealed = client.post(firm.url("lock", question.pk), {"answer": "supported"}, headers=HTMX)
    assert address in revealed.text
    assert client.get(address).text.count("<blockquote>") == 1
    read = Reading.objects.filter(project_id=firm.project.pk, how="related").latest("id")
    assert firm.record("r1").pk in read.record_ids


def test_a_slot_behind_a_new_wall_is_let_go_when_its_holder_next_sits_down(firm):
    walled, client = firm.ask("r1", "r2"), firm.client("paralegal")
    client.get(firm.url("review"))
    Wall.objects.create(member=firm.member("paralegal"), matter=walled.matter)

    assert "File r2 concerns" in client.get(firm.url("review")).text
    assert Slot.objects.get(question=walled).holder is None


def test_turning_to_other_work_logs_no_record_as_read(firm):
    firm.ask("r1")
    assert firm.offered("paralegal")
    actor = firm.actor("paralegal")

    with readings.logged(actor, "turning"):
        leasing.turn_to(actor, Lane.REVIEW, ANY)

    assert not Reading.objects.filter(project_id=firm.project.pk, how="turning").exists()
