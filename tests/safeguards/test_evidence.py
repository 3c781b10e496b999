"""Gates are three-valued, an estimate needs a design, and evidence is keyed by digest."""

import pytest

from metis_review.admission.actions import admitting
from metis_review.audits.findings import sample_of, scored_cases
from metis_review.gold.queries import valid_gold
from metis_review.releases.checking import DevelopmentCheck
from metis_review.rubrics.actions import approve_rubric
from metis_review.runs.actions.registering import register as register_machine
from metis_review.runs.models import Candidate
from metis_review.stats import estimates
from metis_review.stats.designs import NoDesignError
from metis_review.stats.samples import losses
from pipeline.rubric import Rubric
from tests.admitting import (
    MATTERS,
    admit,
    answer_sealed,
    audit,
    cases,
    check,
    commit,
    develop,
    go_live,
    label_sealed,
    nominate,
    records,
    register,
    results,
    settle,
    version,
)
from tests.firm import RUBRIC


def test_a_version_with_no_evidence_holds_at_every_gate(firm):
    register_machine(firm.operator, Candidate, "new")
    register(firm)
    nominate(firm)

    assert results(firm) == ["hold"] * 5


@pytest.mark.parametrize("labelled", [MATTERS, MATTERS // 2, 1])
def test_withholding_the_labels_that_tell_against_a_candidate_never_lets_it_pass(firm, labelled):
    develop(firm)
    register(firm)
    admission = commit(firm)
    rows = answer_sealed(firm, admission, new=lambda number, _: number >= MATTERS // 2)
    label_sealed(firm, admission.batch, cases(rows[:labelled]))
    if labelled < MATTERS:
        admitting.close_labelling(firm.actor("custodian"), admission)
        firm.work()

    assert check(firm).scorings
    assert "pass" not in results(firm)[2:4]


def test_leaving_a_known_case_unanswered_holds_where_a_wrong_answer_fails(firm):
    develop(firm)
    firm.add_outputs(*cases(records("d", 5)), candidate="partial")
    settle(firm)

    assert results(firm, "partial", development=True) == ["hold", "hold"]


def test_a_queues_gold_cannot_be_passed_to_an_estimator(firm):
    develop(firm)
    gathered = {gold.case_key: 0.0 for gold in valid_gold(firm.operator)}

    for estimator in (estimates.estimate, estimates.failing_matters):
        with pytest.raises(NoDesignError):
            estimator(list(gathered.values()), 0.05)
    with pytest.raises(NoDesignError):
        losses(list(gathered), gathered)


def test_an_audit_that_lost_a_drawn_case_gives_no_estimate(firm):
    go_live(firm, 4)
    started = audit(firm, 4)

    with pytest.raises(NoDesignError, match="never dropped"):
        sample_of(started, scored_cases(started)[1:])


def reword(firm):
    approve_rubric(
        firm.actor("attorney"), Rubric(**RUBRIC, instructions="Read it all."), "New.", based_on=1
    )


def correct_gold(firm):
    firm.add_labels({"record": "d0", "label": "contradicted"}, new_version=True)


CHANGES = {
    "the rubric": (True, reword),
    "gold": (True, correct_gold),
    "the records": (True, lambda firm: firm.add_records(*records("more", 1))),
    "its answers": (
        True,
        lambda f: f.add_outputs(cases(records("d", 1))[0] | {"repeat": 2}, candidate="new"),
    ),
    "another version": (False, lambda f: f.add_outputs(*cases(records("d", 1)), candidate="third")),
    "the policy": (False, lambda firm: firm.set_policy(lease_minutes=30)),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_makes_stale_the_evidence_that_depended_on_it_and_no_other(firm, change):
    develop(firm)
    assert results(firm, development=True) == ["pass", "pass"]
    is_depended_on, make = CHANGES[change]

    make(firm)

    assert (DevelopmentCheck(firm.operator, version(firm)).regression is None) is is_depended_on


def test_an_admission_is_stale_under_another_rubric_but_not_under_other_gold(firm):
    develop(firm)
    register(firm)
    admit(firm)
    correct_gold(firm)
    assert check(firm).gates[3].result == "pass"

    reword(firm)

    assert check(firm).gates[3].result == "hold"
