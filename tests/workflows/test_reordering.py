import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from playwright.sync_api import expect

from metis_review.audits.actions import answering
from metis_review.priorities import queries
from metis_review.priorities.actions import owe_reorderings
from metis_review.priorities.models import Priority
from metis_review.reviews.models import Purpose, Question, Slot
from metis_review.work.actions import owe
from metis_review.work.queries import outstanding
from metis_review.workflows import reordering
from metis_review.workflows.asking import request_review
from tests import admitting
from tests.accessibility import assert_accessible
from tests.firm import FIELD
from tests.study import leases

WHY = "Why it has this place in the queue"


def reorder(firm):
    owe_reorderings()
    firm.work()


def queue(firm):
    slots = Slot.objects.filter(project=firm.project).order_by("-rank", "id")
    return list(slots.values_list("record__key", "field", "question__purpose"))


def decide(firm, key, label):
    request_review(firm.operator, firm.record(key), FIELD, "A doubt.")
    for name in ("paralegal", "attorney"):
        if firm.question(key).state == Question.State.OPEN:
            firm.answer(name, label, key=key)
    firm.work()


@pytest.fixture
def files(firm):
    """Only the form of four notices has a signal."""
    files = leases.rows(24)
    for rating in files["ratings/agent.judge"]:
        doubted = rating["field"] == "written" and rating["record"] >= "r020"
        rating["verdict"] = "abstain" if doubted else "accept"
    leases.load(firm, files, labelled=False)
    return files


@pytest.fixture
def two_errors(firm, files):
    firm.set_policy(audit_share=0)
    for key, label in {"r000": "insufficient", "r004": "insufficient", "r001": "supported"}.items():
        decide(firm, key, label)
    reorder(firm)


def test_before_anyone_has_decided_anything_the_order_adds_no_question(firm, files):
    firm.add_labels(*files["labels"][:20])
    firm.work()

    reorder(firm)

    assert [purpose for *_, purpose in queue(firm)] == [Purpose.SIGNAL] * 4


def test_confirmed_errors_bring_like_cases_with_no_signal_to_the_head(firm, two_errors):
    on_delivery = [key for key, field, _ in queue(firm) if field == FIELD]

    assert on_delivery[:4] == ["r008", "r012", "r016", "r020"]
    assert queue(firm)[0] == ("r008", FIELD, Purpose.LIKELY)
    assert firm.offered("paralegal")[0].purpose == Purpose.LIKELY


def test_a_required_question_stays_ahead_of_the_likeliest_error(firm, two_errors):
    request_review(firm.operator, firm.record("r003"), "written", "A doubt.")

    reordering.reorder(firm.operator)

    assert queue(firm)[0][:2] == ("r003", "written")


def test_the_audit_share_draws_a_case_at_random_once_it_is_owed(firm, two_errors):
    firm.set_policy(audit_share=0.5)

    reorder(firm)

    drawn = Priority.objects.filter(project=firm.project, index__isnull=False).earliest("lot")
    assert queue(firm)[0][:2] == (drawn.record.key, drawn.field)
    assert drawn.shares == ["audit"]


def test_a_question_that_lost_its_reason_is_withdrawn_unless_someone_has_it(
    firm, files, two_errors
):
    held = firm.offered("paralegal", key="r008")[0]
    firm.add_labels(*(row for row in files["labels"] if row["record"] in ("r008", "r012")))
    firm.work()

    reorder(firm)

    assert firm.question("r012").state == Question.State.WITHDRAWN
    assert Question.objects.get(pk=held.pk).state == Question.State.OPEN


def test_many_decisions_owe_one_pass_and_a_second_pass_changes_nothing(firm, files):
    owed = outstanding(firm.project.pk).filter(kind="reorder")
    reorder(firm)
    for key in ("r000", "r004"):
        decide(firm, key, "insufficient")
    assert not owed.exists()

    owe_reorderings()
    owe_reorderings()
    assert owed.count() == 1
    firm.work()
    before = queue(firm)
    owe_reorderings()

    assert not owed.exists()
    reordering.reorder(firm.operator)
    assert queue(firm) == before


def test_a_decision_is_learned_from_ahead_of_bulk_work(firm, files):
    reorder(firm)
    decide(firm, "r000", "insufficient")
    owe(firm.project.pk, "reorder", background=True)

    owe_reorderings()

    assert outstanding(firm.project.pk).filter(kind="reorder", background=False).count() == 1


def test_a_pass_reads_a_bounded_part_and_passes_reach_every_case_in_turn(firm, files, monkeypatch):
    for name in ("HIGHEST", "FIRST_SLOTS", "LOTS"):
        monkeypatch.setattr(queries, name, 1)
    monkeypatch.setattr(queries, "IN_TURN", 10)
    unscored = Priority.objects.filter(project=firm.project, index=-999)
    Priority.objects.filter(project=firm.project).update(index=-999)

    with CaptureQueriesContext(connection) as captured:
        reordering.reorder(firm.operator)
    assert (unscored.count() >= 48 - 13, len(captured) < 40) == (True, True)

    for _ in range(4):
        reordering.reorder(firm.operator)
    assert not unscored.exists()


def test_the_policy_names_the_candidate_whose_errors_are_sought(firm):
    firm.doubt("r1")
    firm.add_outputs({"record": "r1", "label": "contradicted"}, candidate="second")
    firm.work()
    sought = Priority.objects.filter(project=firm.project).values_list("candidate__name", flat=True)
    reorder(firm)
    assert sought.get() == "second"

    firm.set_policy(candidate_under_review="agent")
    reorder(firm)

    assert sought.get() == "agent"


def test_the_inputs_are_closed_to_a_reviewer_who_is_still_blind(firm, two_errors):
    def shown(name, key):
        return firm.client(name).get(firm.url("priority", firm.record(key).pk, FIELD)).text

    assert shown("paralegal", "r008") == shown("paralegal", "r003")
    assert "Priority index" not in shown("paralegal", "r008")
    assert "people found 2 of 3 answers of “supported” on this field wrong" in shown(
        "developer", "r008"
    )
    assert "“courier”" in shown("developer", "r008")


def test_the_weeks_minutes_are_charged_to_the_shares_of_their_cases(firm, two_errors):
    firm.answer("paralegal", "insufficient", key="r008", active_seconds=120)

    minutes = queries.minutes_this_week(firm.operator)

    assert minutes[None] >= 2
    assert (minutes["history"], minutes["audit"]) == (minutes[None], 0)
    assert "Random spot checks" in firm.client("admin").get(firm.url("queue_order")).text


def test_a_registered_audits_minutes_count_in_place_of_spot_checks(firm):
    admitting.go_live(firm, 2)
    firm.set_policy(audit_share=0.5)
    admitting.audit(firm, 2)
    assert "audit" in queries.budget_this_week(firm.operator).owed()

    turn = answering.take_turn(firm.actor("paralegal"))
    typed = {"answer": ["supported"], "found_nothing": ["on"], "seconds": ["180"]}
    answering.answer(firm.actor("paralegal"), turn.question.id, typed)

    assert queries.minutes_this_week(firm.operator) == {None: 3, "audit": 3}
    assert "audit" not in queries.budget_this_week(firm.operator).owed()


def test_the_reasons_for_one_answer_are_never_shown_for_a_later_one(firm, two_errors):
    url = firm.url("priority", firm.record("r008").pk, FIELD)
    assert "“courier”" in firm.client("developer").get(url).text

    firm.add_outputs({"record": "r008", "label": "insufficient"}, candidate="later")
    firm.work()

    assert "“courier”" not in firm.client("developer").get(url).text


def test_the_worker_reorders_by_itself_and_the_reveal_says_why(live, firm, page):
    firm.doubt("r1")
    firm.wait()
    firm.sign_in(page, "paralegal")
    placed = Priority.objects.filter(project=firm.project, place=1)
    for _ in range(200):
        if not placed.exists():
            page.wait_for_timeout(100)
    page.goto(firm.url("review"))
    expect(page.get_by_text(WHY)).to_have_count(0)

    page.keyboard.press("1")
    page.keyboard.press("Control+Enter")
    page.get_by_text(WHY).click()

    expect(page.get_by_text("The judge judge rejected it; people have decided no")).to_be_visible()
    assert_accessible(page)
