from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from itertools import product
from threading import Barrier

import pytest
from django.db import connections
from django.utils import timezone
from hypothesis import given, settings
from hypothesis import strategies as st

from metis_review.reports.holds import holds
from metis_review.reviews import routing
from metis_review.reviews.actions import judging
from metis_review.reviews.actions.asking import Ask, open_questions
from metis_review.reviews.models import Judgment, Lane, Slot
from metis_review.rules.authority import Action, Grant, Role
from metis_review.rules.settlement import Response
from metis_review.workflows import reviewing
from pipeline.tags import Severity
from tests.firm import FIELD, Firm, statement, text_of


def keys(questions):
    return [question.record.key for question in questions]


def let_leases_lapse(firm):
    held = Slot.objects.filter(project=firm.project, holder__isnull=False)
    held.update(lease_until=timezone.now() - timedelta(seconds=1))


def test_eight_reviewers_at_once_never_get_the_same_slot(committed, firm):
    records = [f"r{n}" for n in range(24)]
    firm.doubt(*records)
    firm.ask(*records, field="written")
    names = [f"paralegal-{n}" for n in range(8)]
    for name in names:
        firm.member(name)
    start = Barrier(len(names))

    def review_until_none_is_left(name):
        handed = []
        start.wait()
        while questions := firm.offered(name):
            assert len(questions) == 2, "a record's questions come together"
            for question in questions:
                answer = statement(question, "supported")
                reviewing.answer_without_reveal(firm.actor(name), question, answer)
                handed.append(question.pk)
        connections.close_all()
        return handed

    with ThreadPoolExecutor(len(names)) as pool:
        handed = [pk for mine in pool.map(review_until_none_is_left, names) for pk in mine]

    assert len(handed) == len(set(handed)) == len(firm.export("gold")) == 48


def test_items_that_need_two_reviews_go_to_two_people_and_never_a_third(firm):
    firm.set_policy(second_opinion_share=1)
    firm.ask("r1", "r2", "r3")
    for _ in range(3):
        firm.answer("paralegal-a", "supported")
    assert firm.offered("paralegal-a") == []

    for _ in range(2):
        firm.answer("paralegal-b", "supported")
    assert keys(firm.offered("paralegal-b")) == ["r3"]
    assert firm.offered("paralegal-c") == []

    firm.answer("paralegal-b", "supported")
    assert firm.offered("paralegal-c") == []
    assert [decision["basis"] for decision in firm.export("decisions")] == ["agreed"] * 3


def test_work_held_by_someone_who_left_goes_to_the_next_and_their_answers_stay(db):
    firm = Firm({"fields": [{"id": f"f{n}", "claim": f"Claim {n}."} for n in range(5)]})
    for n in range(5):
        firm.ask("r1", field=f"f{n}")
    assert len(firm.offered("paralegal-a")) == 5
    for _ in range(2):
        firm.answer("paralegal-a", "supported")
    assert firm.offered("paralegal-b") == []

    let_leases_lapse(firm)

    assert [question.field for question in firm.offered("paralegal-b")] == ["f2", "f3", "f4"]
    assert [gold["field"] for gold in firm.export("gold")] == ["f0", "f1"]


def test_an_active_reviewers_lease_is_renewed(firm):
    firm.ask("r1")
    firm.offered("paralegal-a")
    let_leases_lapse(firm)

    firm.client("paralegal-a").post(firm.url("renew"))

    assert firm.offered("paralegal-b") == []


def test_an_answer_to_a_slot_that_someone_else_has_taken_is_refused(firm):
    firm.ask("r1")
    (question,) = firm.offered("paralegal-a")
    let_leases_lapse(firm)
    firm.offered("paralegal-b")

    with pytest.raises(judging.SlotLostError):
        reviewing.lock(firm.actor("paralegal-a"), question, statement(question, "supported"))


def test_a_question_waits_for_someone_who_is_still_blind_if_there_is_one(firm):
    question = firm.ask("r1")
    judging.look(firm.actor("paralegal-a"), question)
    firm.member("paralegal-b")
    assert firm.offered("paralegal-a") == []

    firm.answer("paralegal-b", Response.OUT_OF_SCOPE)

    assert firm.offered("paralegal-a") == [question]


def test_a_dispute_goes_to_an_attorney_who_is_no_party_to_it_if_there_is_one(firm):
    firm.ask("r1")
    firm.answer("attorney-a", "insufficient")
    firm.answer("paralegal", "contradicted")
    judging.look(firm.actor("attorney-b"), firm.question("r1"))

    assert firm.offered("attorney-a", Lane.ADJUDICATION) == []
    assert keys(firm.offered("attorney-b", Lane.ADJUDICATION)) == ["r1"]


def test_required_questions_come_first_and_only_they_outlast_the_weeks_minutes(firm):
    firm.add_records("optional-1", "optional-2", "required-1", "required-2")
    records = [firm.record(key) for key in ("optional-1", "optional-2", "required-1", "required-2")]
    asks = [Ask(r, FIELD, [(0, 4)], required=r.key.startswith("required")) for r in records]
    open_questions(firm.operator, asks)
    week = firm.member("paralegal").weekly_minutes * 60

    firm.answer("paralegal", "supported", active_seconds=week)
    firm.answer("paralegal", "supported")

    assert [gold["record"] for gold in firm.export("gold")] == ["required-1", "required-2"]
    assert firm.offered("paralegal") == []
    client = firm.client("paralegal")
    assert "minutes for this week are spent" in client.get(firm.url("review")).text
    assert "Lock my answer" in client.get(firm.url("review", overtime=1)).text


def test_a_postponed_question_leaves_my_queue_and_comes_back_when_i_ask(firm):
    first = firm.ask("r1", "r2")
    client = firm.client("paralegal")
    firm.offered("paralegal")

    for _ in range(2):
        client.post(firm.url("postpone", first.pk), {"note": "Check the docket."})
        assert keys(firm.offered("paralegal")) == ["r2"]

    assert [e["action"] for e in firm.export("ledger")].count("question.postponed") == 1
    assert "Check the docket." in client.post(firm.url("bring_back", first.pk), follow=True).text


def test_authority_withdrawn_before_the_answer_refuses_it_and_keeps_the_draft(firm):
    question = firm.ask("r1")
    client = firm.client("paralegal")
    client.get(firm.url("review"))
    granted = firm.operator.authority.grants
    firm.set_grants(keep=lambda grant: grant.role != Role.PARALEGAL)

    form = {"answer": "contradicted", "note": "My careful note."}
    refused = client.post(firm.url("lock", question.pk), form, follow=True)

    assert "no authority to answer a question" in refused.text
    assert not Judgment.objects.filter(question=question).exists()
    assert "My careful note." in client.get(firm.url("inbox")).text
    firm.set_grants(keep=lambda grant: False, add=granted)
    assert "My careful note." in client.get(firm.url("review")).text


def test_a_question_that_nobody_may_answer_is_a_hold_that_names_the_remedy(firm):
    firm.ask("r1")
    firm.member("admin")

    (hold,) = holds(firm.operator)
    assert (hold.cause, hold.lifted_by) == ("no qualified reviewer", Action.MANAGE_PEOPLE)
    home = firm.client("developer").get(firm.url("home")).text
    assert "Nobody may answer a question: 1 question on “Delivery”" in home
    assert "Grant someone that authority" in home
    assert firm.username("admin") in home

    firm.answer("paralegal", "insufficient")
    (hold,) = holds(firm.operator)
    assert "give a second opinion" in hold.what
    firm.member("attorney")
    assert holds(firm.operator) == []


def test_the_queues_filter_agrees_with_the_rule_of_authority(firm):
    places = {"ohio": "Ohio", "utah": "Utah", "none": ""}
    shapes = list(product(places, Severity, [(), ("negation",), ("negation", "misquote")]))
    firm.add_records(
        *(
            {"id": f"r{n}", "text": text_of(n), "jurisdiction": places[place]}
            for n, (place, _, _) in enumerate(shapes)
        )
    )
    asks = [
        Ask(firm.record(f"r{n}"), field, [(0, 4)], severity=severity, tags=tags)
        for n, (_, severity, tags) in enumerate(shapes)
        for field in (FIELD, "written")
    ]
    questions = open_questions(firm.operator, asks)
    some = lambda *values: st.lists(st.sampled_from(values), max_size=2).map(tuple)  # noqa: E731
    grant = st.builds(
        Grant,
        role=st.just(Role.PARALEGAL),
        action=st.just(Action.VERIFY),
        up_to=st.sampled_from(Severity),
        fields=some(FIELD, "written"),
        jurisdictions=some("OHIO", "Utah", "Iowa"),
        tags=some("negation", "misquote", "chronology"),
    )

    @settings(max_examples=60)
    @given(st.lists(grant, max_size=3))
    def agree(grants):
        slots = Slot.objects.filter(
            routing.within_authority(grants, Lane.REVIEW), project=firm.project
        )
        covered = {q.pk for q in questions if any(each.covers(q.scope) for each in grants)}
        assert set(slots.values_list("question", flat=True)) == covered

    agree()
