"""What earlier attempts, revocations and later changes do to a release."""

import json

import pytest
from django.db import transaction

from metis_review.admission.actions import admitting, exchanging
from metis_review.admission.terms import Terms
from metis_review.database.custody import custody
from metis_review.errors import BadInputError
from metis_review.formats.lines import OutputLine
from metis_review.records.models import Partition, Wall
from metis_review.releases.actions import deploying, planning
from metis_review.releases.checking import SIGNED_ONCE
from metis_review.releases.claims import caveats
from metis_review.releases.queries import put_on_hold_by
from metis_review.reports.holds import holds
from metis_review.rubrics.actions import approve_rubric
from pipeline.rubric import Rubric
from tests.admitting import (
    MATTERS,
    admit,
    answer_sealed,
    cases,
    check,
    commit,
    develop,
    form_batch,
    label_sealed,
    nominate,
    records,
    register,
    release,
    results,
    settle,
    sign,
    version,
)
from tests.firm import FIELD, RUBRIC, lines
from tests.machines import add_candidate, saying


def reword(firm, based_on, same_meaning=(), **changes):
    attorney, rubric = firm.actor("attorney"), Rubric(**RUBRIC | changes)
    approve_rubric(attorney, rubric, "Why.", based_on=based_on, same_meaning=same_meaning)


def release_with_a_rival(firm):
    develop(firm, sealed=2 * MATTERS)
    firm.add_outputs(*cases(records("d", 6)), candidate="rival")
    settle(firm)
    register(firm)
    rival = nominate(firm, "rival")
    admit(firm)
    sign(firm)
    firm.work()
    return rival


def test_a_critical_failure_on_one_batch_is_not_undone_by_a_clean_second_attempt(firm):
    develop(firm, sealed=2 * MATTERS)
    register(firm)
    first, custodian = commit(firm), firm.actor("custodian")
    given = cases(list(exchanging.export_inputs(custodian, first)))
    step = {"trajectory": [{"kind": "tool", "name": "shred", "denied": "tool"}]}
    for name, answers in (("old", given), ("new", [given[0] | step, *given[1:]])):
        exchanging.import_answers(custodian, first, version(firm, name), lines(OutputLine, answers))
    label_sealed(firm, first.batch, given)

    admit(firm)

    assert results(firm)[:4] == ["fail", "pass", "pass", "pass"]


def test_a_second_attempt_and_a_renewed_error_budget_are_told_to_the_reader(firm):
    develop(firm, sealed=2 * MATTERS)
    register(firm, new_budget=0.05)
    admit(firm, new=lambda *_: True)
    assert "attempt" not in " ".join(caveats(check(firm)))
    register(firm, new_budget=0.05)

    admit(firm)

    again, renewed = caveats(check(firm))[-2:]
    assert "2nd attempt" in again
    assert "together risked a 10% chance" in renewed


def test_a_pass_on_equal_answers_says_that_nobody_labelled_them(firm):
    develop(firm)
    register(firm)
    answer_sealed(firm, admission := commit(firm))
    admitting.close_labelling(firm.actor("custodian"), admission)
    firm.work()

    assert "24 sealed cases had no label" in " ".join(caveats(check(firm)))


def test_no_batch_is_spent_against_a_version_that_is_no_longer_in_use(firm):
    rival = release_with_a_rival(firm)

    with pytest.raises(BadInputError, match="no longer in force"):
        admitting.commit(firm.actor("custodian"), form_batch(firm), rival)
    assert "is nominated" not in firm.client("custodian").get(firm.url("home")).text


def test_matching_a_revoked_version_releases_nothing(firm):
    release_with_a_rival(firm)
    register(firm)
    admit(firm, "rival")
    assert results(firm, "rival")[:4] == ["pass"] * 4

    deploying.revoke(firm.actor("attorney"), check(firm).manifest, "It misleads.")

    with pytest.raises(BadInputError, match="signed once, and only"):
        sign(firm, "rival")
    assert "replaced or revoked" in check(firm, "rival").gates[4].reason
    with pytest.raises(BadInputError, match="Roll it back"):
        register(firm)


def test_a_sign_off_does_not_cover_rubric_versions_that_came_and_went_after_it(firm):
    develop(firm)
    register(firm)
    admit(firm)
    sign(firm)

    reword(firm, 1, instructions="Guess.")
    reword(firm, 2)
    settle(firm)

    assert (check(firm).is_signed, check(firm).manifest) == (False, None)


def test_a_release_under_an_old_rubric_holds_and_names_a_step_that_can_be_taken(firm):
    release(firm)

    reword(firm, 1, instructions="Read it all.")

    held = check(firm)
    assert [(gate.result, gate.next_step) for gate in held.gates[2:]] == [("hold", SIGNED_ONCE)] * 3
    assert held.boundaries == []


def test_home_lists_a_release_for_as_long_as_a_change_to_the_rubric_holds_it(firm):
    release(firm)
    attorney, said = firm.client("attorney"), "The release of new is on hold: the rubric has"

    reword(firm, 1, instructions="Read it all.")
    for page in (attorney.get(firm.url(name)).text for name in ("home", "releases")):
        assert said in page
        assert f'href="{firm.url("rubric_version", 1)}">Restore the wording' in page

    reword(firm, 2)
    assert said not in attorney.get(firm.url("home")).text
    assert results(firm) == ["pass"] * 5


@pytest.mark.parametrize(("matters", "is_warned"), [(MATTERS, False), (MATTERS + 3, True)])
def test_a_draft_that_needs_more_sealed_matters_than_there_are_says_so(firm, matters, is_warned):
    firm.add_records(*records("s", MATTERS), partition=Partition.SEALED)
    planning.draft_plan(firm.actor("attorney"), Terms(matters=matters))

    assert ("fall 3 short" in firm.client("attorney").get(firm.url("plan")).text) == is_warned


def test_a_broken_case_whose_label_was_given_once_can_be_checked_again_once(firm):
    develop(firm)
    one_differs = cases(records("d", 6), lambda number, field: (number, field) == (0, FIELD))
    firm.add_outputs(*one_differs, candidate="rival")
    settle(firm)
    assert results(firm, "rival", development=True)[1] == "fail"
    developer = firm.client("developer")
    page = firm.url("development_check", candidate=version(firm, "rival").pk)
    evidence = developer.get(page).context["check"].regression
    assert "Have 1 label checked again" in developer.get(page).text

    developer.post(firm.url("recheck_broken", evidence.pk))
    firm.answer("paralegal", "supported", key="d0")
    settle(firm)

    assert results(firm, "rival", development=True)[1] == "fail"
    assert "checked again" not in developer.get(page).text


def test_gate_two_names_the_version_that_owes_answers_and_gives_its_records(firm):
    develop(firm)
    firm.add_outputs(*cases(records("d", 6))[1:], candidate="rival")
    settle(firm)
    assert results(firm, "rival", development=True)[1] == "hold"
    developer = firm.client("developer")

    page = developer.get(firm.url("development_check", candidate=version(firm, "rival").pk)).text
    owed = json.loads(developer.get(firm.url("unanswered_gold", candidate="rival")).getvalue())

    assert ("rival has not answered" in page, "old has not answered" in page) == (True, False)
    assert (owed["id"], owed["fields"]) == ("d0", [FIELD])


def test_a_rehearsal_holds_gate_two_to_the_draft_and_not_to_the_registered_plan(firm):
    develop(firm)
    firm.add_outputs(*cases(records("d", 6), lambda number, _: number == 0), candidate="rival")
    settle(firm)
    assert results(firm, "rival", development=True)[1] == "fail"
    planning.draft_plan(firm.actor("attorney"), Terms(broken_share=0.5))

    page = firm.client("attorney").get(firm.url("plan", candidate=version(firm, "rival").pk))

    assert page.context["check"].gates[1].result == "pass"


def test_a_release_says_in_how_many_sealed_matters_the_candidate_erred(firm):
    def errs(number, field):
        return number < 2

    develop(firm)
    register(firm)
    admission = admit(firm, new=errs, old=errs)

    page = firm.client("attorney").get(firm.url("release", admission.nomination_id)).text
    assert "new got as many cases wrong as old" in page
    assert "new got at least one answer wrong in 2 of these 12 matters." in page


def first_field(**changes):
    return {"fields": [RUBRIC["fields"][0] | changes, RUBRIC["fields"][1]]}


EXAMPLE = first_field(examples=[{"label": "supported", "text": "It arrived."}])


def test_changes_that_the_evidence_did_not_depend_on_hold_neither_admission_nor_release(firm):
    develop(firm)
    register(firm)
    admit(firm)

    reword(firm, 1, **EXAMPLE)
    settle(firm)
    assert results(firm)[:4] == ["pass"] * 4

    sign(firm)
    firm.work()
    milder = [RUBRIC["rules"][0] | {"severity": "low"}]
    reword(firm, 2, rules=milder, **first_field(title="Service", search_terms=["served"]))
    assert results(firm) == ["pass"] * 5


def test_a_field_added_after_the_batch_is_named_as_not_covered(firm):
    release(firm)

    reword(firm, 1, fields=[*RUBRIC["fields"], {"id": "signed", "claim": "It was signed."}])

    assert results(firm) == ["pass"] * 5
    assert "does not cover “signed”" in " ".join(caveats(check(firm)))


def test_a_hold_names_the_reworded_field_and_lifts_when_the_wording_is_restored(firm):
    release(firm)

    reword(firm, 1, **first_field(claim="Notice was served."))
    assert "changed on “Delivery” since" in check(firm).gates[3].reason

    reword(firm, 2)
    assert results(firm) == ["pass"] * 5


def test_a_rewording_that_keeps_the_meaning_is_told_and_holds_nothing(firm):
    release(firm)

    reword(firm, 1, [FIELD], **first_field(claim="Notice got delivered."))
    reword(firm, 2, [FIELD], **first_field(claim="Notice has been delivered."))
    assert results(firm) == ["pass"] * 5
    assert "The wording of “Delivery” has changed" in " ".join(caveats(check(firm)))

    reword(firm, 3, **first_field(claim="Notice was recieved."))
    reword(firm, 4, [FIELD], **first_field(claim="Notice was received."))
    assert "changed on “Delivery” since" in check(firm).gates[3].reason


CHOICE = {"id": "size", "question": "How large?", "labels": {"low": "Small.", "high": "Large."}}
SILENCE = RUBRIC["rules"][0]


@pytest.mark.parametrize(
    "change",
    [
        {"fields": [*RUBRIC["fields"], CHOICE | {"labels": CHOICE["labels"] | {"mid": "So-so."}}]},
        {"fields": [*RUBRIC["fields"], CHOICE | {"abstention": "low"}]},
        {"rules": [SILENCE, {"id": "ink", "text": "Only ink counts."}]},
        {"rules": [SILENCE | {"check": None}]},
        {"rules": []},
    ],
)
def test_a_new_answer_or_rule_is_never_taken_for_a_rewording(firm, change):
    change = {"fields": [*RUBRIC["fields"], CHOICE]} | change
    reword(firm, 1, fields=[*RUBRIC["fields"], CHOICE])

    with pytest.raises(BadInputError, match="More than the wording"):
        reword(firm, 2, ["size"], **change)


def test_the_answers_that_a_batch_awaits_do_not_show_that_it_holds_a_walled_matter(firm):
    develop(firm)
    register(firm)
    batch = commit(firm).batch
    with transaction.atomic(), custody():
        Wall.objects.create(
            member=firm.member("attorney"), matter_id=batch.members.first().matter_id
        )

    for name in ("custodian", "attorney"):
        assert "awaits 24 answers" in " ".join(h.what for h in holds(firm.actor(name)))


@pytest.mark.parametrize("change", [EXAMPLE, first_field(claim="Notice got delivered.")])
def test_any_new_words_outdate_the_answers_of_a_candidate_that_is_handed_them(firm, change):
    develop(firm, sealed=2)
    register(firm, matters=2)
    add_candidate(firm, saying())
    commit(firm, "agent", matters=2)

    reword(firm, 1, [FIELD], **change)

    assert [field.id for field in check(firm, "agent").outdated] == [FIELD]


def test_the_attorney_is_warned_before_a_rule_puts_a_release_on_hold(firm):
    release(firm)
    attorney, warning = firm.client("attorney"), "would put the release of"
    rule = {"based_on": 1, "name": "n", "text": "Post is enough.", "severity": "low"}

    assert warning in attorney.post(firm.url("boundary", FIELD), rule | {"tag": "rubric"}).text
    assert put_on_hold_by(firm.operator, Rubric(**RUBRIC | EXAMPLE)) == []


def test_a_sealed_answer_fails_gate_one_on_a_tag_that_the_project_made_critical(firm):
    develop(firm)
    firm.set_severity("misquote", "critical")
    register(firm)
    admission, custodian = commit(firm), firm.actor("custodian")
    given = cases(list(exchanging.export_inputs(custodian, admission)))
    misquoted = [given[0] | {"evidence": [{"quote": "Nowhere in the record."}]}, *given[1:]]
    for name, answers in (("old", given), ("new", misquoted)):
        each = version(firm, name)
        exchanging.import_answers(custodian, admission, each, lines(OutputLine, answers))
    label_sealed(firm, admission.batch, given)

    assert results(firm)[0] == "fail"


def test_home_says_when_the_version_in_use_rests_on_a_void_comparison(firm):
    released = release(firm)
    assert holds(firm.operator) == []

    admitting.void(firm.actor("custodian"), released.admission, "Misread.")

    assert "release void" in [hold.cause for hold in holds(firm.operator)]


def test_a_failed_release_is_not_told_to_spend_another_batch_or_to_be_signed(firm):
    develop(firm)
    register(firm)
    admission = admit(firm, new=lambda number, field: field == FIELD and number < 5)
    assert results(firm) == ["pass", "pass", "fail", "hold", "hold"]

    page = firm.client("attorney").get(firm.url("release_report", admission.nomination_id)).text

    assert "Slices: fail" in page
    assert page.count("Next:") == 1


def test_a_custodian_is_told_who_can_lift_gate_one_and_what_to_do_meanwhile(firm):
    develop(firm)
    firm.add_records("not run")
    url = firm.url("development_check", candidate=version(firm).pk)

    assert "Commit no sealed batch" in firm.client("custodian").get(url).text
    assert "Wait for the regression suite" in firm.client("developer").get(url).text
    assert "Developers run versions" not in firm.client("developer").get(url).text
