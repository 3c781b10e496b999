import json

from playwright.sync_api import expect

from tests.accessibility import assert_accessible
from tests.firm import FIELD, Firm

BOUNCED = {
    "triage": {"evidence": []},
    "classify": {"label": "contradicted"},
    "critic": {"challenge": True, "rule": "silence", "gap": "Nothing is stated."},
    "bounce": {"label": "insufficient"},
}


def test_a_developer_registers_runs_replays_and_compares(page, tmp_path):
    firm = Firm()
    firm.add_records("a", "b")
    firm.add_outputs(*({"record": key, "label": "contradicted"} for key in "ab"))
    firm.add_labels(*({"record": key, "label": "insufficient"} for key in "ab"))
    replies = tmp_path / "replies.json"
    replies.write_text(json.dumps({"replies": {"*": {FIELD: BOUNCED}}}))

    firm.sign_in(page, "developer").goto(firm.url("candidates"))
    page.get_by_role("link", name="Register a candidate").click()
    assert_accessible(page)
    page.get_by_role("link", name="Saved replies").click()
    page.get_by_label("The replies").set_input_files(replies)
    page.get_by_label("Name").fill("second")
    page.get_by_role("button", name="Register").click()
    page.get_by_role("link", name="Run", exact=True).click()
    page.get_by_role("checkbox", name="local").check()
    expect(page.locator("#figures")).to_contain_text("Then local rates second: 4 answers")
    page.get_by_role("button", name="Start the run").click()

    page.get_by_role("link", name="Replay").first.click(timeout=60_000)
    page.get_by_role("link", name="Next").click()
    expect(page.locator("#replay section")).to_contain_text("Answered “contradicted”.")
    page.get_by_role("link", name="Bounce").click()
    expect(page.locator("#replay section")).to_contain_text("to “insufficient”")
    assert_accessible(page)

    page.get_by_role("link", name="Compare").click()
    expect(page.locator("#figures")).to_contain_text("second fixed 2 and broke 0")
    page.get_by_role("link", name="Show what it fixed").click()
    expect(page.locator("#cases tbody tr")).to_have_count(2)
    assert_accessible(page)
