from datetime import timedelta

import pytest
from django.utils import timezone

from metis_review.decisions.models import Decision
from metis_review.errors import BadInputError
from metis_review.gold.models import GoldVersion
from metis_review.reviews.actions.judging import look
from metis_review.reviews.models import Judgment, Lane, Question
from metis_review.reviews.statements import Findings
from metis_review.rules.authority import Action
from metis_review.rules.settlement import Response
from metis_review.workflows import reviewing
from metis_review.workflows.asking import ask_expired_again, request_review
from tests.firm import FIELD, statement


def test_a_routine_answer_becomes_a_decision_and_gold(firm):
    question = firm.ask("r1")

    firm.answer("paralegal", "supported", note="The courier's receipt.")

    (decision,), (gold,) = firm.export("decisions"), firm.export("gold")
    start, end = question.spans[0]
    evidence = [{"start": start, "end": end, "quote": question.record.text[start:end]}]
    assert (gold["label"], gold["evidence"], gold["version"]) == ("supported", evidence, 1)
    assert (decision["basis"], decision["rationale"]) == ("single", "The courier's receipt.")
    assert [(j["role"], j["authority_version"]) for j in decision["judgments"]] == [
        ("paralegal", 1)
    ]
    assert firm.question("r1").state == Question.State.SETTLED


def test_a_high_severity_defect_waits_for_a_second_reviewer_who_agrees(firm):
    firm.ask("r1")

    assert firm.answer("paralegal", "insufficient", found_nothing=True).duty == Action.SECOND
    assert firm.export("gold") == []
    firm.answer("paralegal-2", "insufficient", found_nothing=True)

    (decision,) = firm.export("decisions")
    assert (decision["basis"], decision["tags"]) == ("agreed", ["missingness"])
    assert decision["rejected_interpretation"] == "That the answer is “supported”."
    assert decision["rules"] == ["silence"]
    assert [s["tags"] for s in firm.export("signals") if s["kind"] == "gold"] == [["missingness"]]


def test_an_answer_changed_after_the_reveal_needs_a_second_opinion_and_keeps_the_first(firm):
    firm.ask("r1")

    need = firm.answer("paralegal", "contradicted", then="supported")

    assert need.reason == "the answer changed after the reveal"
    stored = Judgment.objects.filter(project=firm.project).order_by("id")
    assert [(j.stage, j.values) for j in stored] == [
        ("initial", ["contradicted"]),
        ("final", ["supported"]),
    ]


@pytest.mark.parametrize(
    ("final", "message"),
    [
        ({"spans": ()}, "Give your evidence"),
        ({"spans": ((0, 9999),)}, "outside the record"),
        ({"values": ("contradicted",)}, "Say why"),
        ({"values": ("maybe",)}, "not one of"),
    ],
)
def test_an_incomplete_final_answer_is_refused_with_its_cause(firm, final, message):
    firm.ask("r1")
    (question,) = firm.offered("paralegal")
    reviewing.lock(firm.actor("paralegal"), question, statement(question, "supported", spans=()))
    values = final.get("values", ("supported",))
    spans = {"spans": final["spans"]} if "spans" in final else {}

    with pytest.raises(BadInputError, match=message):
        reviewing.finish(firm.actor("paralegal"), question, statement(question, *values, **spans))


@pytest.mark.parametrize(
    ("ruling", "standing", "allowed"),
    [
        (("contradicted",), "answered", ["contradicted"]),
        (("insufficient", "contradicted"), "answered", ["insufficient", "contradicted"]),
        ((Response.UNRESOLVED,), "unresolved", []),
    ],
)
def test_an_adjudicator_resolves_allows_both_or_leaves_it_open(firm, ruling, standing, allowed):
    firm.ask("r1")
    firm.answer("paralegal", "insufficient")
    assert firm.answer("paralegal-2", "contradicted").duty == Action.ADJUDICATE

    firm.answer("attorney", *ruling, lane=Lane.ADJUDICATION)

    (decision,) = firm.export("decisions")
    assert (decision["standing"], decision["allowed"]) == (standing, allowed)
    assert len(decision["judgments"]) == 3
    assert [gold["allowed"] for gold in firm.export("gold")] == ([allowed] if allowed else [])


def test_with_one_attorney_a_paralegal_seconds_a_critical_item_and_the_decision_says_so(firm):
    firm.ask("r1")
    firm.answer("attorney", "contradicted", findings=Findings(tags=("overreach",)))
    firm.answer("paralegal", "insufficient")

    firm.answer("attorney", "contradicted", lane=Lane.ADJUDICATION)

    (decision,) = firm.export("decisions")
    assert (decision["basis"], decision["severity"]) == ("adjudicated_by_party", "critical")


def test_two_paralegals_cannot_settle_a_critical_item(firm):
    firm.ask("r1")
    firm.answer("paralegal", "contradicted", findings=Findings(tags=("overreach",)))

    assert firm.answer("paralegal-2", "contradicted").duty == Action.ADJUDICATE


def test_a_confirmed_defective_test_is_quarantined_and_never_asked_again(firm):
    firm.ask("r1")
    assert firm.answer("paralegal", Response.DEFECTIVE).duty == Action.SECOND

    version = firm.answer("paralegal-2", Response.DEFECTIVE)
    firm.add_outputs({"record": "r1", "label": "contradicted"}, candidate="next")
    firm.work()

    assert version.standing == "quarantined"
    assert firm.export("gold") == []
    assert firm.offered("paralegal-3") == []


def test_outside_my_scope_reroutes_without_a_reveal(firm):
    question = firm.ask("r1")

    firm.answer("paralegal", Response.OUT_OF_SCOPE)

    assert firm.offered("paralegal") == []
    assert firm.export("outputs", "paralegal") == []
    assert firm.offered("paralegal-2") == [question]


def test_a_new_version_is_scored_against_gold_and_nobody_is_asked_again(firm):
    firm.ask("r1")
    firm.answer("paralegal", "supported")

    firm.add_outputs({"record": "r1", "label": "contradicted"}, candidate="next")
    firm.work()

    differs = [s["candidate"] for s in firm.export("signals") if s["kind"] == "gold"]
    assert differs == ["next"]
    assert firm.offered("paralegal-2") == []


def test_a_questioned_label_stands_until_a_new_version_supersedes_it_with_the_reason(firm):
    firm.add_records("r1")
    firm.add_labels({"record": "r1", "label": "supported"})
    request_review(firm.actor("developer"), firm.record("r1"), FIELD, "The receipt is unsigned.")

    assert firm.answer("paralegal", "insufficient").reason == "it contradicts gold"
    assert firm.export("gold")[0]["label"] == "supported"
    firm.answer("paralegal-2", "insufficient")

    (gold,) = firm.export("gold")
    assert (gold["label"], gold["version"]) == ("insufficient", 2)
    assert gold["reason"] == "A person asked: The receipt is unsigned."


def test_a_reopened_answer_supersedes_the_old_one_and_leaves_the_locked_one(firm):
    question = firm.ask("r1")
    firm.answer("paralegal", "supported")
    earlier = Judgment.objects.get(question=question, stage="final")
    correction = statement(question, "contradicted", change_reason="I misread the date.")

    reviewing.reopen(firm.actor("paralegal"), earlier, correction)
    firm.answer("paralegal-2", "contradicted")

    first, second = Decision.objects.filter(question=question).order_by("id")
    assert (second.supersedes, second.allowed) == (first, ["contradicted"])
    assert earlier.successor.initial.values == ["supported"]
    assert firm.export("gold")[0]["reason"] == "A reviewer reopened it: I misread the date."
    with pytest.raises(BadInputError, match="already corrected"):
        reviewing.reopen(firm.actor("paralegal"), earlier, correction)


def test_an_expired_decision_stops_counting_and_is_asked_again_once(firm, monkeypatch):
    firm.ask("r1")
    today = timezone.localdate()
    firm.answer("paralegal", "supported", findings=Findings(expires_on=today + timedelta(30)))
    ask_expired_again()
    assert firm.question("r1").state == "settled"

    monkeypatch.setattr(timezone, "localdate", lambda: today + timedelta(30))
    ask_expired_again()
    ask_expired_again()

    assert firm.export("gold") == []
    assert [q["purpose"] for q in firm.export("questions")] == ["signal", "expiry"]
    assert firm.answer("paralegal-2", "supported").number == 2
    assert GoldVersion.objects.filter(project=firm.project).count() == 2


@pytest.mark.parametrize(("who", "needs_another"), [("paralegal-2", False), ("paralegal", True)])
def test_confirming_a_colleagues_label_is_the_second_judgment_on_a_severe_defect(
    firm, who, needs_another
):
    firm.ask("r1")
    firm.answer("paralegal", "supported")
    firm.add_outputs({"record": "r1", "label": "contradicted"}, candidate="later")
    if needs_another:
        look(firm.actor("paralegal-2"), firm.question("r1"))
        look(firm.actor("attorney"), firm.question("r1"))
    request_review(firm.actor("developer"), firm.record("r1"), FIELD, "It was given once.")

    firm.answer(who, "supported")

    assert (firm.question("r1").state == Question.State.OPEN) == needs_another


@pytest.mark.parametrize("has_read_it", [False, True])
def test_whoever_has_read_a_label_does_not_second_it_and_the_reveal_says_so(firm, has_read_it):
    firm.ask("r1")
    firm.answer("paralegal", "supported")
    firm.add_outputs({"record": "r1", "label": "contradicted"}, candidate="later")
    actor, client = firm.actor("paralegal-2"), firm.client("paralegal-2")
    if has_read_it:
        assert "Supported" in client.get(firm.url("label", firm.record("r1").pk, FIELD)).text
    request_review(firm.actor("developer"), firm.record("r1"), FIELD, "It was given once.")
    question = firm.question("r1")
    client.get(firm.url("review"))

    reviewing.lock(actor, question, statement(question, "supported"))
    foretold = client.get(firm.url("review")).context["reveal"].consequences["supported"]
    reviewing.finish(actor, question, statement(question, "supported"))

    assert ("second opinion" in foretold) == has_read_it
    assert (firm.question("r1").state == Question.State.OPEN) == has_read_it
