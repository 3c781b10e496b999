import json
import zipfile
from importlib import import_module

import pytest
from playwright.sync_api import expect

from metis_review.admission.actions import admitting
from metis_review.admission.terms import SliceTerms
from metis_review.escalations.actions import directing
from metis_review.records.models import Partition
from metis_review.rules.escalation.terms import End
from tests.accessibility import assert_accessible
from tests.admitting import (
    MATTERS,
    answer_sealed,
    audit,
    cases,
    commit,
    develop,
    form_batch,
    go_live,
    label_all,
    label_sealed,
    nominate,
    records,
    register,
    results,
    settle,
    version,
)
from tests.escalations import scene
from tests.firm import FIELD, PASSWORD
from tests.screens.steps import send


@pytest.fixture
def firm(live, firm):
    firm.work = firm.wait
    return firm


def press(page, name):
    page.get_by_role("button", name=name).or_(page.get_by_role("link", name=name)).first.click()


def upload(page, label, rows):
    content = "\n".join(map(json.dumps, rows)).encode()
    file = {"name": "rows.jsonl", "mimeType": "application/jsonl", "buffer": content}
    page.get_by_label(label).set_input_files(file)


def gate(page, number):
    return page.locator(".gate").nth(number - 1)


def repair(firm):
    """“old” takes a lack of proof for a denial, and “new” is accepted as the repair of that."""
    scene.add_records(firm)
    scene.add_gold(firm)
    keys = (*scene.GAPS, *scene.CLEAR)
    rest = [{"record": key, "field": "written", "label": "supported"} for key in keys]
    for name, says in (("old", scene.faulty), ("new", scene.truth)):
        scene.add_answers(firm, says, name)
        firm.add_outputs(*rest, candidate=name)
    settle(firm)
    scene.answer_what_is_needed(firm, candidate="old")
    mechanism = scene.inquiry(firm, candidate="old").escalation
    directing.propose_repair(firm.actor("developer"), mechanism, version(firm), "It reads gaps.")
    settle(firm)
    scene.answer_what_is_needed(firm, scene.truth, "new")
    while question := scene.required(firm).first():
        scene.decide(firm, question.record.key)
        settle(firm)
    assert results(firm, development=True)[0] == "hold"
    trial = scene.inquiry(firm, candidate="new")
    directing.sign(firm.actor("attorney"), trial, End.ACCEPTED, "Mended.", seen=trial.steps_taken)
    settle(firm)


def test_a_repaired_candidate_goes_from_plan_to_manifest_and_an_audit_revokes_it(
    firm, new_page, settings
):
    develop(firm)
    repair(firm)
    assert results(firm, development=True) == ["pass", "pass"]
    developer, attorney, custodian, paralegal = (
        firm.sign_in(new_page(), name)
        for name in ("developer", "attorney", "custodian", "paralegal")
    )

    developer.goto(firm.url("edit_plan"))
    assert_accessible(developer)
    developer.get_by_label("Margin, in points").fill("25")
    developer.get_by_label("Sealed matters for each attempt").fill(str(MATTERS))
    press(developer, "Save the draft")
    press(developer, "Rehearse")
    expect(developer.get_by_text("100% chance of passing")).to_have_count(2, timeout=30_000)

    attorney.reload()
    press(attorney, "Read it")
    press(attorney, "Register this plan")
    press(attorney, "Nominate it under plan 1")
    expect(gate(attorney, 4)).to_contain_text("No sealed matter has been scored")

    custodian.reload()
    press(custodian, "Open custody")
    custodian.get_by_label("Who has seen").fill("Only I have.")
    press(custodian, "Attest, and draw the batch")
    custodian.get_by_label(firm.username("paralegal")).check()
    press(custodian, "Save the reviewers")
    expect(custodian.locator("main p.serif .badge")).to_have_text("pass")
    press(custodian, "Commit the batch")
    with custodian.expect_download() as export:
        press(custodian, "Export the sealed records")
    sealed = list(map(json.loads, export.value.path().read_text().splitlines()))
    assert_accessible(custodian)
    for answers in (cases(sealed), cases(sealed, lambda _, field: field == FIELD)):
        custodian.get_by_label("Whose answers").select_option(index=1)
        upload(custodian, "File of answers", answers)
        press(custodian, "Import the answers")
    custodian.get_by_text("Import people's labels instead").click()
    upload(custodian, "File of labels", cases(sealed[1:]))
    custodian.get_by_label("Who made them?").fill("A test")
    custodian.get_by_label("People made them").check()
    press(custodian, "Import the labels")

    paralegal.reload()
    press(paralegal, "Answer")
    for _ in range(2):
        send(paralegal, "1", "a")
    firm.wait()

    attorney.reload()
    sign_in_long_ago(attorney, settings)
    press(attorney, "Sign off")
    attorney.fill("[name=password]", PASSWORD)
    attorney.keyboard.press("Enter")
    press(attorney, "Sign as")
    attorney.get_by_text("You have signed off").wait_for()
    firm.wait()
    with attorney.expect_download() as download:
        press(attorney, "Download the manifest")
    assert "manifest.json" in zipfile.ZipFile(download.value.path()).namelist()
    expect(attorney.locator("main")).to_contain_text("It is shown to be better than old")
    expect(gate(attorney, 2)).to_contain_text("Tags covered: abstention, missingness")
    assert_accessible(attorney)

    go_live(firm, 4, wrong=lambda *_: True)
    press(attorney, "Draw an audit")
    press(attorney, "Draw them")
    attorney.get_by_text("0 of 8 cases labelled").wait_for()
    paralegal.goto(firm.url("drawn"))
    for _ in range(8):
        send(paralegal, "1", "a")
    firm.wait()

    attorney.goto(firm.url("home"))
    press(attorney, "Roll it back")
    expect(attorney.locator("main")).to_contain_text("above the registered limit of 20.0%")
    attorney.get_by_role("button", name="Roll back").click()
    expect(attorney.locator("main")).to_contain_text("old never admitted")


def test_an_attorney_audits_whole_matters_and_sees_where_the_agent_failed(firm, page):
    firm.add_records(*(live := records("p", 2)), partition=Partition.PRODUCTION)
    answers = [row | {"label": "contradicted"} for row in cases(live[:1])] + cases(live[1:])
    firm.add_outputs(*answers, candidate="new")
    rated = (row | {"verdict": "accept", "probability": 0.9} for row in cases(live))
    firm.add_ratings(*rated, candidate="new")
    firm.sign_in(page, "attorney").goto(firm.url("audits"))
    page.get_by_label("Version to audit").select_option(label="new")
    page.get_by_label("Whole matters").check()
    press(page, "Draw them")
    page.get_by_text("0 of 4 cases labelled").wait_for()
    label_all(firm)

    page.reload()
    press(page, "Show where it failed")

    expect(page.locator("main")).to_contain_text("of the frame's 2 matters")
    expect(page.get_by_role("row", name="nothing had flagged it")).to_have_count(2)
    assert_accessible(page)
    page.goto(firm.url("track_record"))
    assert_accessible(page)


def sign_in_long_ago(page, settings):
    (cookie,) = (c for c in page.context.cookies() if c["name"] == settings.SESSION_COOKIE_NAME)
    session = import_module(settings.SESSION_ENGINE).SessionStore(cookie["value"])
    for method in session["account_authentication_methods"]:
        method["at"] -= 3600
    session.save()


def test_a_failed_slice_fails_an_empty_one_holds_and_a_spent_batch_takes_no_second_candidate(
    firm, page
):
    develop(firm, sealed=2 * MATTERS)
    firm.sign_in(page, "custodian")
    register(firm, slices=[SliceTerms(by="jurisdiction", value="Brevane")])
    empty = commit(firm)
    label_sealed(firm, empty.batch, cases(answer_sealed(firm, empty)))
    page.goto(firm.url("release", empty.nomination_id))
    expect(gate(page, 3).locator(".badge")).to_have_text("hold")
    expect(gate(page, 3)).to_contain_text("0 of 10 matters needed")

    register(firm, slices=[SliceTerms(value=FIELD, limit=0.1)])
    firm.add_outputs(*cases(records("d", 6)), candidate="second")
    batch = form_batch(firm)
    nominate(firm, "second")
    page.goto(firm.url("sealed_batch", batch.pk))
    uneven = admitting.commit(firm.actor("custodian"), batch, nominate(firm))
    press(page, "Commit the batch")
    expect(page.locator("main")).to_contain_text("a batch serves one candidate, once")

    wrong = {"old": lambda _, f: f != FIELD, "new": lambda number, f: f == FIELD and number < 3}
    label_sealed(firm, batch, cases(answer_sealed(firm, uneven, **wrong)))
    page.goto(firm.url("release_report", uneven.nomination_id))
    expect(gate(page, 4).locator(".badge")).to_have_text("pass")
    expect(gate(page, 4)).to_contain_text("37.5 fewer cases in 100 wrong")
    expect(gate(page, 3).locator(".badge")).to_have_text("fail")
    expect(page.locator("main")).to_contain_text("new may not be released")


def test_a_labeller_grades_a_drawn_case_with_one_more_key(firm, page):
    go_live(firm, 1)
    drawn = audit(firm, 1).labelling.cases.get()
    firm.sign_in(page, "paralegal")
    page.goto(firm.url("drawn"))
    assert_accessible(page)

    for key in ("1", "a", "g", "Control+Enter"):
        page.keyboard.press(key)

    expect(page.get_by_text("Saved.")).to_be_visible()
    drawn.refresh_from_db()
    assert (drawn.allowed, drawn.graded_serious) == (["supported"], True)
