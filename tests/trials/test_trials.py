import pydantic
import pytest
from django.db import DatabaseError, transaction
from playwright.sync_api import expect

from metis_review.administration.membership import deactivate
from metis_review.audits.actions import answering
from metis_review.errors import BadInputError, NotAllowedError
from metis_review.gold.queries import current_gold
from metis_review.retention.actions import decide
from metis_review.retention.steps import Kind
from metis_review.reviews.models import Purpose, Question, Slot
from metis_review.reviews.queries import open_questions
from metis_review.rules.shares import Share
from metis_review.trials import actions
from metis_review.trials.models import Stage, Trial
from metis_review.trials.results import Findings
from metis_review.workflows.asking import request_review
from metis_review.workflows.reordering import reorder
from tests.accessibility import assert_accessible
from tests.admitting import label_all, label_next
from tests.firm import FIELD
from tests.study import leases
from tests.trials.registering import protocol, register

FILES = leases.rows(12)
TRUTH = {(line["record"], line["field"]): line["label"] for line in FILES["labels"]}


@pytest.fixture
def unreviewed(firm, monkeypatch):
    """Twelve records in six matters."""
    monkeypatch.setattr(actions.secrets, "randbelow", lambda _: 7)
    records = [row | {"matter": f"m{n // 2}"} for n, row in enumerate(FILES["records"])]
    leases.load(firm, FILES | {"records": records}, labelled=False)


def catch_up(firm):
    actions.owe_trial_passes()
    firm.work()


def review(firm, name, label=None, most=99):
    """Answers what is offered, truly unless a label is given, in a minute each."""
    asked = []
    while len(asked) < most and (offered := firm.offered(name)):
        for question in offered:
            case = question.record.key, question.field
            asked.append(case)
            firm.answer(
                name, label or TRUTH[question.record.key, question.field], active_seconds=30
            )
        catch_up(firm)
    return asked


def audit(firm):
    while turn := answering.take_turn(firm.actor("attorney")):
        drawn = Trial.objects.get(project=firm.project).labelling.cases.get(pk=turn.question.id)
        label_next(firm, "attorney", TRUTH[drawn.record.key, drawn.field])
    firm.work()


def cases_in(trial, arm):
    return set(trial.cases.filter(arm=arm).values_list("record__key", "field"))


def now(trial):
    return Trial.objects.get(pk=trial.pk)


def test_arms_review_their_own_matters_and_the_panel_counts_what_escaped(firm, unreviewed):
    trial = register(firm)
    assert firm.offered("attorney") == []
    asked = {"controller": review(firm, "paralegal")}
    assert now(trial).progress.stage == Stage.REVIEWING
    asked["disagreement"] = review(firm, "paralegal-2", most=4)

    assert trial.cases.values("matter", "arm").distinct().count() == 6
    assert not current_gold(firm.operator).exists()
    assert label_next(firm, "paralegal-3") is None
    audit(firm)

    findings = Findings.model_validate(now(trial).result.content)
    for arm, found in findings.arms.items():
        wrong = {case for case in cases_in(trial, arm) if TRUTH[case] != "supported"}
        escaped = len(wrong - set(asked[arm]))
        assert set(asked[arm]) < cases_in(trial, arm)
        assert (found.matters, found.questions, found.minutes) == (3, 4, 4)
        assert (found.escaped.count, len(found.finds)) == (escaped, len(wrong) - escaped)
        assert found.escaped.rate.high == pytest.approx(escaped / 12)
        assert found.verdict == "Inconclusive"
    assert current_gold(firm.operator).count() == 24
    assert not firm.member("attorney").in_trial
    saved = firm.client("attorney").get(firm.url("download_trial", trial.pk)).json()
    opened_by_the_panels_gold = {"count": 0, "total": 1, "median_seconds": None}
    assert saved["project_since_it_began"]["resolution"] == opened_by_the_panels_gold
    assert not any(each.held_by_trial for each in Question.objects.filter(project=firm.project))


def test_no_other_label_and_no_live_reordering_moves_an_arms_order(firm, unreviewed):
    trial = register(firm, budget=7)

    def order(others_say, own=None):
        with transaction.atomic():
            review(firm, "paralegal-2", others_say, most=3)
            outside = cases_in(trial, "disagreement") - set(
                trial.cases.exclude(question=None).values_list("record__key", "field")
            )
            firm.add_labels(*({"record": r, "field": f, "label": others_say} for r, f in outside))
            reorder(firm.operator)
            asked = review(firm, "paralegal", own)
            transaction.set_rollback(True)
        return asked

    first = order("supported")

    assert order("contradicted") == first
    assert order("supported", own="contradicted") != first


def test_a_budget_in_minutes_stops_an_arm_and_a_small_sample_is_weighted(firm, unreviewed):
    arms = {"random": "paralegal", "judge-only": None}
    trial = register(firm, arms=arms, budget=2, unit="minutes", drawn=4)
    asked = review(firm, "paralegal", most=2)
    assert now(trial).progress.stage == Stage.AUDITING
    drawn = trial.labelling.cases.all()
    assert {case.stratum for case in drawn} == {"flagged", "unflagged"}
    assert sum(1 / case.probability for case in drawn) == pytest.approx(24)

    actions.cut_short(firm.actor("attorney"), trial, Stage.AUDITING)
    firm.work()

    findings = Findings.model_validate(now(trial).result.content)
    assert findings.arms["random"].minutes == len(asked)
    assert findings.arms["judge-only"].minutes == 0
    unknown = findings.arms["judge-only"].escaped
    assert unknown.rate.low == 0 < unknown.rate.high
    assert "closed early" in findings.warnings[0]


def test_a_protocol_cannot_change_and_its_seed_is_not_shown_before_the_end(firm, unreviewed):
    trial = register(firm)

    assert "<code>7</code>" not in firm.client("attorney").get(firm.url("trial", trial.pk)).text
    with pytest.raises(BadInputError, match="under way"):
        register(firm)
    with pytest.raises(DatabaseError, match="insert-only"), transaction.atomic():
        Trial.objects.filter(pk=trial.pk).update(seed=1)


def test_a_protocol_needs_separate_people_and_a_developer_registers_none(firm, unreviewed):
    with pytest.raises(pydantic.ValidationError, match="only one arm"):
        protocol(firm, panel="paralegal")
    with pytest.raises(BadInputError, match="none may be a developer"):
        register(firm, panel="developer")
    with pytest.raises(NotAllowedError):
        register(firm, by="developer")


def test_matters_that_have_gold_are_not_new_and_too_few_end_the_trial(firm, unreviewed):
    firm.add_labels(*FILES["labels"][:12])

    trial = register(firm)

    assert "and there are 3" in firm.client("attorney").get(firm.url("trial", trial.pk)).text
    assert not firm.member("paralegal").in_trial


def test_a_required_question_stays_with_the_ordinary_queue(firm, unreviewed):
    request_review(firm.operator, firm.record("r000"), FIELD, "A doubt.")

    trial = register(firm, budget=12)

    assert firm.offered("attorney") == []
    assert firm.question("r000") in firm.offered("paralegal")
    asked = review(firm, "paralegal") + review(firm, "paralegal-2", most=11)
    assert ("r000", FIELD) in asked
    assert trial.cases.get(record__key="r000", field=FIELD).question is None
    assert current_gold(firm.operator).get().case_key == firm.question("r000").case_key


def test_the_panel_and_the_arms_keep_their_ordinary_work_on_other_matters(firm, unreviewed):
    register(firm, budget=1)
    firm.ask("later", "latest")

    assert [question.record.key for question in firm.offered("attorney")] == ["later"]
    assert firm.offered("paralegal")[0].purpose == Purpose.TRIAL
    firm.answer("paralegal", "supported")
    catch_up(firm)
    assert [question.record.key for question in firm.offered("paralegal")] == ["latest"]


def test_abandoning_keeps_the_answers_and_frees_everyone(firm, unreviewed):
    firm.add_ratings(
        *({"record": row["id"], "verdict": "reject"} for row in FILES["records"]), judge="second"
    )
    firm.work()
    doubted = set(open_questions(firm.operator).values_list("record__key", "field"))
    trial = register(firm)
    asked = review(firm, "paralegal", "supported", most=1)
    deactivate(firm.operator, firm.member("paralegal-2"))
    catch_up(firm)
    assert "may still answer" in firm.client("attorney").get(firm.url("trial", trial.pk)).text
    assert "serving in a trial" in firm.client("attorney").get(firm.url("review")).text

    firm.client("attorney").post(firm.url("abandon_trial", trial.pk), {"reason": "One left."})
    firm.work()

    assert set(current_gold(firm.operator).values_list("record__key", "field")) == set(asked)
    assert not Slot.objects.filter(project=firm.project, reserved_for__isnull=False).exists()
    assert firm.offered("attorney")
    waiting = open_questions(firm.operator).values_list("record__key", "field")
    assert set(waiting) == doubted - set(asked)


def test_a_matter_in_a_trial_is_not_purged_before_the_trial_ends(firm, unreviewed):
    trial, matter = register(firm), firm.record("r000").matter_id

    with pytest.raises(BadInputError, match="in a trial"):
        decide(firm.actor("admin"), Kind.PURGE_ORDERED, [matter], "It has ended.")
    actions.abandon_trial(firm.actor("attorney"), trial, "To purge a matter.")
    firm.work()
    decide(firm.actor("admin"), Kind.PURGE_ORDERED, [matter], "It has ended.")


def test_an_attorney_registers_a_trial_and_reads_its_result(live, firm, page):
    firm.add_records(*FILES["records"])
    firm.add_outputs(*FILES["outputs/agent"])
    firm.wait()
    firm.member("paralegal")
    firm.sign_in(page, "attorney").goto(firm.url("trials"))
    page.get_by_role("link", name="Register a trial").click()
    assert_accessible(page)
    page.get_by_role("group", name="The queue").get_by_label("paralegal").check()
    page.get_by_role("group", name="The panel").get_by_label("attorney").check()
    page.get_by_role("button", name="Register and start").click()
    expect(page.get_by_role("alert")).to_contain_text("at least two arms")
    page.get_by_label("judges alone").check()
    page.get_by_role("button", name="Register and start").click()
    expect(page.get_by_text("has used 0 of 180 minutes")).to_be_visible(timeout=60_000)

    firm.answer("paralegal", "contradicted", active_seconds=60)
    expect(page.get_by_text("has used 2 of 180 minutes")).to_be_visible(timeout=60_000)
    assert_accessible(page)
    page.get_by_role("button", name="End the review early").click()
    page.get_by_role("button", name="Close the audit").click(timeout=60_000)

    expect(page.get_by_role("img", name="The queue ends at 1")).to_be_visible(timeout=60_000)
    assert_accessible(page)


def test_an_ablation_runs_the_queue_without_one_part_and_is_compared_with_it(firm, unreviewed):
    firm.set_policy(audit_share=0.5)
    trial = register(firm, arms={"controller": "paralegal", "without-audits": "paralegal-2"})
    review(firm, "paralegal")
    review(firm, "paralegal-2", most=4)
    audit(firm)

    spot_checked = trial.cases.filter(shares__contains=[Share.AUDIT.value])
    assert set(spot_checked.values_list("arm", flat=True)) == {"controller"}
    page = firm.client("attorney").get(firm.url("trial", trial.pk)).text
    assert page.count("Inconclusive, against the queue") == 1
    with pytest.raises(pydantic.ValidationError, match="give the queue a reviewer too"):
        protocol(firm, {"random": "paralegal", "without-audits": "paralegal-2"})


@pytest.mark.parametrize("grade", ["serious", "minor"])
def test_the_panels_grade_decides_whether_an_error_of_a_mild_tag_counts(firm, unreviewed, grade):
    for tag in ("missingness", "negation"):
        firm.set_severity(tag, "low")
    trial = register(firm, arms={"random": "paralegal", "judge-only": None})
    actions.cut_short(firm.actor("attorney"), trial, Stage.REVIEWING)
    firm.work()

    label_all(firm, "attorney", "contradicted", grade)

    escaped = Findings.model_validate(now(trial).result.content).arms["random"].escaped
    assert escaped.count == {"serious": 12, "minor": 0}[grade]
