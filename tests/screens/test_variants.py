from playwright.sync_api import expect

from metis_review.variants.queries import expectation
from tests.accessibility import assert_accessible
from tests.firm import FIELD, Firm
from tests.variants.seeds import DECISIVE, family, label


def test_an_attorney_approves_from_examples_withdraws_and_writes_a_test_case(live, page):
    firm = Firm()
    variant = family(firm)["paraphrase"]
    label(firm)
    firm.sign_in(page, "attorney")
    page.get_by_role("link", name="See examples").click()
    expect(page.locator("del").first).to_have_text("prior to")
    assert_accessible(page)
    page.get_by_role("button", name="Approve").click()
    expect(page.get_by_text("“Paraphrase” is approved.")).to_be_visible()
    assert not expectation(variant).provisional

    page.get_by_role("link", name="Paraphrase", exact=True).click()
    page.get_by_role("button", name="Withdraw").click()
    expect(page.get_by_text("Say why")).to_be_visible()
    page.get_by_label("Reason").fill("It changes the sense.")
    page.get_by_role("button", name="Withdraw").click()
    expect(page.get_by_text("refused or withdrawn")).to_be_visible()
    assert expectation(variant).provisional

    page.goto(firm.url("case", variant.parent_id, FIELD))
    page.get_by_role("link", name="Edit into a test case").click()
    expect(page.get_by_label("Delivery")).to_be_checked()
    page.get_by_label("The record's text").fill(variant.parent.text.replace(DECISIVE, "It rained."))
    page.get_by_label("What does the edit test?").fill("Silence.")
    page.get_by_label("the record does not say").check()
    assert_accessible(page)
    page.get_by_role("button", name="Save the test case").click()
    expect(page.get_by_role("heading", name="Edited by hand")).to_be_visible()
    expect(page.locator(".said")).to_have_text("insufficient")
    assert_accessible(page)
