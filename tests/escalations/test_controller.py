from datetime import timedelta

import pytest
from django.utils import timezone

from metis_review.errors import BadInputError, NotAllowedError
from metis_review.escalations import queries
from metis_review.escalations.actions import directing
from metis_review.escalations.actions.countersigning import PAYLOAD_TYPE
from metis_review.escalations.dossier import Dossier
from metis_review.escalations.models import Incident
from metis_review.ledger.verification import verify
from metis_review.manifests.envelopes import unwrap
from metis_review.manifests.key_store import KeyStore
from metis_review.reviews.models import Question
from metis_review.rubrics.actions import approve_rubric
from metis_review.rubrics.queries import current_rubric
from metis_review.rules.escalation.machine import replay
from metis_review.rules.escalation.terms import End, Hold, Part, Scope, Stage
from metis_review.rules.settlement import Response
from metis_review.runs.access import access_candidate
from metis_review.workflows.escalating.passes import escalate
from pipeline.rubric import Rule
from pipeline.tags import Severity
from tests.escalations import scene
from tests.escalations.scene import CLEAR, GAPS, inquiry, required
from tests.firm import FIELD


def doubted(firm, keys=GAPS, **policy):
    scene.add_records(firm, **policy)
    scene.add_answers(firm)
    firm.add_ratings(*({"record": key, "verdict": "reject"} for key in keys))
    firm.work()
    return inquiry(firm, "unclassified")


def sign(firm, found, end, name="attorney"):
    found.refresh_from_db()
    directing.sign(firm.actor(name), found, end, "On this evidence.", seen=found.steps_taken)
    firm.work()


def add_rule(firm, field):
    version = current_rubric(firm.operator)
    rule = Rule(id=f"about-{field}", text="Read it all.", fields=[field])
    changed = version.rubric.model_copy(update={"rules": (*version.rubric.rules, rule)})
    approve_rubric(firm.actor("attorney"), changed, "Clearer.", based_on=version.number)
    firm.work()


def test_a_flood_of_signals_is_one_escalation_and_one_required_question(firm):
    found = doubted(firm)

    assert (found.signals, queries.inquiries(firm.project.pk).count()) == (len(GAPS), 1)
    assert [question.record.key for question in required(firm)] == [GAPS[0]]
    assert Question.objects.filter(project=firm.project, record__synthetic=False).count() == 8


def test_only_a_few_escalations_are_under_way_and_the_severe_come_first(firm):
    scene.add_records(firm, escalations_at_once=1)
    scene.add_answers(firm, keys=GAPS[1:])
    firm.add_ratings({"record": GAPS[1], "verdict": "reject"})
    firm.add_outputs({"record": GAPS[0], "label": "supported", "evidence": [{"quote": "Made up."}]})
    firm.work()

    assert inquiry(firm, "misquote").state.started
    assert inquiry(firm, "unclassified").stage == Stage.QUEUED


def test_a_judge_confirms_nothing_and_three_overruled_cases_end_it_as_an_invalid_test(firm):
    doubted(firm, CLEAR)
    for key in CLEAR[:3]:
        assert not inquiry(firm, "unclassified").state.has_defect
        scene.decide(firm, key)
        firm.work()

    assert inquiry(firm, "unclassified").stage == End.INVALID_TEST
    page = firm.client("attorney").get(firm.url("escalation", inquiry(firm, "unclassified").pk))
    assert "People or gold overruled the signal." in page.text
    assert not required(firm)
    assert firm.question(CLEAR[3]).state == "open"


def test_an_imported_candidate_holds_for_outputs_and_goes_on_when_they_come(firm):
    scene.add_records(firm)
    scene.add_gold(firm)
    scene.add_answers(firm)
    firm.work()
    assert (inquiry(firm).state.scope, inquiry(firm).hold) == (Scope.E1, Hold.OUTPUTS)

    scene.answer_what_is_needed(firm)

    found = inquiry(firm)
    assert (found.state.scope, found.stage) == (Scope.E2, End.CONFIRMED)
    assert found.state.evidence.roots >= 5
    affected = Dossier(firm.operator, found).of(Part.AFFECTED)
    assert {item.record.doc_type for item in affected} == {"order", "letter"}
    assert replay(step.event for step in found.steps.order_by("number")) == found.state
    assert queries.history(firm.project.pk) == {(FIELD, "missingness")}
    assert verify(firm.project.pk).ok


def test_an_isolated_defect_goes_to_real_records_once_it_is_confirmed_on_a_second_matter(firm):
    def slips(key):
        return "insufficient" if key in (CLEAR[0], "late") else scene.truth(key)

    scene.add_records(firm)
    scene.add_gold(firm)
    scene.add_answers(firm, slips)
    firm.work()
    found = inquiry(firm, "abstention")
    scene.answer_what_is_needed(firm, scene.truth, tag="abstention")
    while asked := required(firm).first():
        scene.decide(firm, asked.record.key)
        firm.work()
    found.refresh_from_db()
    assert (found.state.scope, found.stage) == (Scope.E1, End.CONFIRMED)

    scene.add_records(firm, ["late"])
    scene.add_gold(firm, ["late"])
    scene.add_answers(firm, slips, keys=["late"])
    firm.work()

    assert inquiry(firm, "abstention").state.scope == Scope.E2


def test_a_disposition_is_signed_for_one_exact_candidate(firm):
    found = scene.confirmed(firm)

    (disposition,) = queries.dispositions(found.candidate)
    keys = KeyStore.current().public_keys()
    said = unwrap(disposition.envelope.content.encode(), PAYLOAD_TYPE, keys).content

    assert said["candidate"]["digest"] == found.candidate.config_digest
    assert (said["end"], said["scope"]) == ("confirmed defect", "E2")


def test_required_questions_come_a_few_at_a_time_until_the_slice_is_decided(firm):
    scene.add_records(firm, most_required_questions=2)
    scene.add_gold(firm, GAPS[:2])
    scene.add_answers(firm)
    firm.work()
    scene.answer_what_is_needed(firm)

    while asked := list(required(firm)):
        assert len(asked) <= 2
        assert inquiry(firm).stage == Stage.REVIEW or inquiry(firm).hold == Hold.NO_REVIEWER
        scene.decide(firm, asked[0].record.key)
        firm.work()

    assert inquiry(firm).stage == End.CONFIRMED


def test_too_few_records_hold_until_the_policy_asks_for_no_more_than_there_are(firm):
    scene.add_records(firm, slice_comparison=30)
    scene.add_gold(firm)
    scene.add_answers(firm)
    firm.work()
    scene.answer_what_is_needed(firm)
    assert inquiry(firm).hold == Hold.TOO_FEW
    assert "has answered 6 and 4" in inquiry(firm).detail
    with pytest.raises(BadInputError, match="all the required evidence"):
        sign(firm, inquiry(firm), End.ACCEPTED)

    firm.set_policy(slice_comparison=4)
    firm.work()

    assert inquiry(firm).stage == End.CONFIRMED


def test_the_attorney_is_led_to_end_a_confirmed_defect_that_has_too_few_records(firm):
    scene.add_records(firm, slice_comparison=30)
    scene.add_gold(firm)
    scene.add_answers(firm)
    firm.work()
    scene.answer_what_is_needed(firm)
    attorney, url = firm.client("attorney"), firm.url("escalation", inquiry(firm).pk)
    assert f'href="{url}">Read' in attorney.get(firm.url("home")).text
    assert "may end it as that now" in attorney.get(url).text

    sign(firm, inquiry(firm), End.CONFIRMED)

    assert "that you can end" not in attorney.get(firm.url("home")).text


def test_an_absent_reviewer_and_an_overdue_review_hold(firm):
    assert Hold.NO_REVIEWER in doubted(firm).state.holds

    firm.member("paralegal")
    required(firm).update(due_at=timezone.now() - timedelta(days=1))
    escalate(firm.operator)

    assert inquiry(firm, "unclassified").state.holds == [Hold.OUTPUTS, Hold.OVERDUE]


def test_an_unclear_rule_pauses_its_own_field_and_no_other(firm):
    doubted(firm)
    firm.doubt(*GAPS, field="written")
    firm.answer("paralegal", Response.AMBIGUOUS, key=GAPS[0])
    firm.work()

    assert Hold.BOUNDARY in inquiry(firm, "unclassified").state.holds
    assert Hold.BOUNDARY not in inquiry(firm, "unclassified", field="written").state.holds


def test_a_failure_that_disappears_on_repeat_is_instability(firm):
    scene.add_records(firm)
    scene.add_gold(firm)
    scene.add_answers(firm, scene.truth)
    firm.add_outputs({"record": GAPS[0], "label": "contradicted", "repeat": 2})
    firm.work()

    state = inquiry(firm, "instability").state
    assert state.unstable
    assert (state.scope, state.end) == (Scope.E1, None)


def report(firm, tag="overreach", **more):
    agent = access_candidate(firm.operator, "agent")
    actor = firm.actor("paralegal")
    return directing.report_incident(actor, GAPS[0], FIELD, agent, tag, "It went wrong.", **more)


def test_a_critical_incident_holds_at_once_skips_the_variants_and_needs_an_attorney(firm):
    scene.add_records(firm, escalations_at_once=0)
    scene.add_answers(firm)
    report(firm)
    report(firm)

    found = inquiry(firm, "overreach")
    assert (found.state.scope, found.hold) == (Scope.E2, Hold.CRITICAL)
    assert Incident.objects.filter(inquiry=found).count() == 1
    firm.work()
    assert not found.escalation.exhibits.filter(part=Part.VARIANT).exists()
    assert [question.severity for question in required(firm)] == [Severity.CRITICAL]
    assert list(queries.open_critical(found.candidate)) == [found]
    with pytest.raises(NotAllowedError):
        sign(firm, found, End.CONFIRMED, "paralegal")

    sign(firm, found, End.CONFIRMED)

    assert not queries.open_critical(found.candidate)
    assert list(queries.confirmed_critical(found.candidate)) == [found]


def test_an_incident_that_the_agent_does_not_repeat_is_still_a_defect(firm):
    scene.add_records(firm)
    scene.add_gold(firm)
    scene.add_answers(firm, scene.truth)
    report(firm, "missingness", answer="Contradicted")
    firm.work()

    assert inquiry(firm).state.unstable
    assert inquiry(firm).state.has_defect


def test_a_new_version_meets_the_same_cases_and_nobody_is_asked_again(firm):
    first = scene.confirmed(firm)
    cases, questions = first.escalation.exhibits.count(), required(firm).count()

    scene.add_answers(firm, scene.truth, "agent-2")
    firm.work()
    later = inquiry(firm, candidate="agent-2")
    assert (later.state.history, later.state.scope, later.hold) == (True, Scope.E2, Hold.OUTPUTS)

    assert (first.escalation.exhibits.count(), required(firm).count()) == (cases, questions)
    assert list(queries.unresolved(later.candidate)) == [later]
    suite = queries.release_suite(firm.operator, later.candidate)
    assert (suite.tags, suite.fields) == ({"missingness"}, {FIELD})
    assert "negation" in suite.adjacent_tags


def test_a_repair_that_keeps_the_defect_is_rejected_and_a_retrial_must_name_what_changed(firm):
    mechanism, developer = scene.confirmed(firm).escalation, firm.actor("developer")
    scene.add_answers(firm, lambda k: (scene.truth if k == GAPS[0] else scene.faulty)(k), "fix-1")
    directing.propose_repair(developer, mechanism, access_candidate(developer, "fix-1"), "A hint.")
    firm.work()
    scene.answer_what_is_needed(firm, candidate="fix-1")
    for question in required(firm):
        scene.decide(firm, question.record.key)
    firm.work()
    assert inquiry(firm, candidate="fix-1").stage == End.REJECTED_REPAIR

    scene.add_answers(firm, scene.truth, "fix-2")
    second = access_candidate(developer, "fix-2")
    with pytest.raises(BadInputError, match="Say what has changed"):
        directing.propose_repair(developer, mechanism, second, "A hint.")
    repair = directing.propose_repair(
        developer, mechanism, second, "A hint.", what_changed="Model."
    )

    assert repair.retries.inquiry.candidate.name == "fix-1"
    assert inquiry(firm, candidate="fix-2").state.scope == Scope.E3


def test_a_change_of_rubric_makes_stale_only_the_evidence_that_depended_on_it(firm):
    found = scene.confirmed(firm)
    sign(firm, found, End.ACCEPTED)

    add_rule(firm, "written")
    assert inquiry(firm).stage == End.ACCEPTED

    add_rule(firm, FIELD)
    assert inquiry(firm).stage == End.CONFIRMED
    assert [each.end for each in queries.dispositions(found.candidate)] == [End.CONFIRMED]


def test_a_signature_over_evidence_that_has_since_changed_is_refused(firm):
    found = scene.confirmed(firm)

    with pytest.raises(BadInputError, match="has changed"):
        directing.sign(firm.actor("attorney"), found, End.ACCEPTED, "Fine.", seen=1)
