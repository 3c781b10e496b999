"""From nothing, in the browser alone."""

import json

import pytest
from playwright.sync_api import expect

from metis_review.home import Home
from tests.accessibility import assert_accessible
from tests.firm import PASSWORD, Firm
from tests.formats.files import pdf_of, saved
from tests.screens.steps import send
from tests.stack import FIRST_PORT, metis

NOTICES = {
    "alder": "A courier handed the notice to the tenant on 3 May.",
    "birch": "The record does not establish that notice was delivered.",
    "cedar": "The tenant alleges that no notice ever arrived.",
    "dogwood": "The notice came back unopened.",
    "elm": "Rent fell due in June, and costs were reserved.",
}


@pytest.fixture
def empty_home(tmp_path):
    yield (home := Home(tmp_path / "home"))
    metis(home, "down")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).or_(
        page.get_by_role("link", name=name)
    ).click()


def test_a_dropped_folder_is_imported_with_its_subfolders_as_matters(live, page, tmp_path):
    firm = Firm()
    for number in range(110):  # the browser lists a folder 100 entries at a time
        saved(tmp_path, f"Files/Müller/{number}.txt", f"Letter {number}.".encode())
    saved(tmp_path, "Files/birch/order.txt", NOTICES["birch"].encode())
    firm.sign_in(page, "custodian").goto(firm.url("new_upload", "records"))

    browser = page.context.new_cdp_session(page)
    dragged = {"items": [], "files": [str(tmp_path / "Files")], "dragOperationsMask": 1}
    for event in ("dragEnter", "dragOver", "drop"):
        browser.send(
            "Input.dispatchDragEvent", {"type": event, "x": 500, "y": 300, "data": dragged}
        )
    expect(page.locator("#chosen")).to_have_text("Chosen: 111 files")
    page.get_by_label("Per cent").fill("0")
    press(page, "Continue")
    page.get_by_role("button", name="Import").click(timeout=60_000)
    expect(page.locator(".figures")).to_contain_text("111", timeout=60_000)

    assert {row["matter"] for row in firm.export("records")} == {"Müller", "birch"}


def test_one_founder_goes_from_an_empty_install_to_an_answered_question(empty_home, page, tmp_path):
    for matter, text in NOTICES.items():
        saved(tmp_path, f"Notices/{matter}/order.pdf", pdf_of(f"In the matter of {matter}.", text))
    started = metis(empty_home, "up", "--detach", "--json", "--port", FIRST_PORT)

    page.goto(json.loads(started.stdout)["first_account_url"])
    for name, value in {"username": "founder", "password": PASSWORD, "again": PASSWORD}.items():
        page.fill(f"[name={name}]", value)
    press(page, "Make my account")
    press(page, "Write my own")
    page.get_by_label("Name of the project").fill("Notices")
    page.get_by_label("Attorney").check()
    page.get_by_label("Short name").fill("Delivery")
    page.get_by_label("The claim").fill("Notice was delivered.")
    press(page, "Create the project")

    page.set_input_files("#folder", tmp_path / "Notices")
    assert_accessible(page)
    press(page, "Continue")
    expect(page.get_by_label("One matter is")).to_contain_text("Each subfolder", timeout=30_000)
    assert_accessible(page)
    page.get_by_role("button", name="Import").click()
    expect(page.locator(".figures")).to_contain_text("1 of 5", timeout=30_000)

    press(page, "Next: the team")
    expect(page.get_by_role("main")).to_contain_text("You can go on alone")
    press(page, "Next: the first run")
    expect(page.locator(".offer").first).to_contain_text("No charge")
    assert_accessible(page)
    page.get_by_role("button", name="Run").click()

    # Whether so small a run raises a doubt is the model's affair.
    onward = page.locator("main .primary")
    expect(onward).to_contain_text("the first", timeout=180_000)
    if "Ask about" in onward.inner_text():
        onward.click()
    press(page, "Answer the first question")
    page.wait_for_selector("#panel[data-ready]")
    page.keyboard.press("v")
    expect(page.locator("#page-view img[src]")).not_to_have_js_property(
        "naturalWidth", 0, timeout=15_000
    )
    page.keyboard.press("v")
    send(page, "3", "a")
    send(page)

    ledger = metis(empty_home, "export", "ledger", "--project", "notices").stdout
    assert '"judgment.locked"' in ledger
    assert '"judgment.finished"' in ledger
    assert "first_account_url" not in metis(empty_home, "up", "--detach", "--json").stdout
