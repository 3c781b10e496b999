from playwright.sync_api import expect

from tests.accessibility import assert_accessible
from tests.accounts.signing_in import code_for
from tests.firm import PASSWORD

AUTHENTICATOR = {
    "protocol": "ctap2",
    "transport": "internal",
    "hasResidentKey": True,
    "hasUserVerification": True,
    "isUserVerified": True,
}


def test_a_passkey_signs_in_alone_or_after_the_password(live, firm, new_page):
    page = new_page(base_url=live.url.replace("127.0.0.1", "localhost"))
    device = page.context.new_cdp_session(page)
    device.send("WebAuthn.enable")
    device.send("WebAuthn.addVirtualAuthenticator", {"options": AUTHENTICATOR})
    firm.sign_in(page, "attorney").goto("/accounts/security/")
    assert_accessible(page)

    page.get_by_role("link", name="Add a passkey").click()
    page.get_by_role("button", name="Add it").click()
    expect(page.locator("#codes")).to_be_visible(timeout=15_000)
    page.get_by_role("link", name="Security").click()
    page.get_by_role("link", name="Set up an app").click()
    assert_accessible(page)
    page.fill("[name=code]", code_for(page.inner_text("#key")))
    page.keyboard.press("Enter")
    page.wait_for_url("/accounts/security/")

    for with_password in (False, True):
        page.context.clear_cookies()
        page.goto("/accounts/login/")
        if with_password:
            page.fill("[name=login]", firm.username("attorney"))
            page.fill("[name=password]", PASSWORD)
            page.keyboard.press("Enter")
            page.wait_for_url("/accounts/second-factor/")
            assert_accessible(page)
        page.get_by_role("button", name="Use a passkey").click()
        page.wait_for_url(firm.url("home"))


def holds_a_draft(tab):
    return "Never sent." in tab.evaluate("JSON.stringify(sessionStorage)")


def type_unsent(firm, tab):
    tab.route("**/draft/", lambda route: route.abort())
    tab.goto(firm.url("review"))
    tab.get_by_role("textbox", name="Note").fill("Never sent.")
    assert holds_a_draft(tab)


def test_a_draft_outlasts_a_session_that_timed_out_but_not_a_change_of_person(page, firm):
    firm.doubt("r1")
    firm.wait()
    type_unsent(firm, firm.sign_in(page, "paralegal"))

    for name, is_kept in (("paralegal", True), ("developer", False)):
        page.context.clear_cookies()
        assert holds_a_draft(firm.sign_in(page, name)) is is_kept


def test_signing_out_leaves_no_draft_and_no_record_in_any_tab(page, firm):
    firm.doubt("r1")
    firm.wait()
    other = firm.sign_in(page, "paralegal").context.new_page()
    for tab in (page, other):
        type_unsent(firm, tab)
    page.goto("/accounts/sessions/")
    assert_accessible(page)

    page.goto("/accounts/logout/")
    page.get_by_role("button", name="Sign out").click()

    for tab in (page, other):
        expect(tab.get_by_role("heading", name="Sign in")).to_be_visible()
        assert not holds_a_draft(tab)
