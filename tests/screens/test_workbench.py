"""A team's week in the browser, from a disagreement to a new snapshot of gold."""

from playwright.sync_api import expect

from metis_review.ledger.verification import verify
from tests.accessibility import assert_accessible
from tests.firm import PASSWORD
from tests.screens.steps import send

RULE = "A courier's word is not proof. Only a signed receipt shows delivery."


def follow(page, *names):
    """Clicks each link or button in turn, and checks the screen that the last one leads to."""
    for name in names:
        named = {"name": name, "exact": True}
        with page.expect_navigation():
            page.get_by_role("link", **named).or_(page.get_by_role("button", **named)).first.click()
    assert_accessible(page)


def invite_a_paralegal(admin, newcomer, firm):
    follow(admin, "Team")
    follow(admin, "Invite someone")
    admin.fill("[name=invitee]", "The second paralegal")
    admin.check("[name=roles][value=paralegal]")
    follow(admin, "Make the link")
    newcomer.goto(admin.inner_text("#link"))
    assert_accessible(newcomer)
    newcomer.fill("[name=username]", firm.username("newcomer"))
    for box in newcomer.locator("[type=password]").all():
        box.fill(PASSWORD)
    follow(newcomer, "Make my account and join")


def answer_blind_then_finish(page, digit):
    expect(page.get_by_text("The machine said")).to_have_count(0)
    send(page, digit)
    assert_accessible(page)
    send(page, "a")


def take_snapshot(attorney, name):
    follow(attorney, "Rulings", "Snapshots")
    attorney.get_by_label("Name", exact=True).fill(name)
    follow(attorney, "Take a snapshot")


def expect_scores(page, right, wrong):
    cells = page.locator("#figures tbody").first.locator("td")
    expect(cells).to_have_text([right, wrong, "0", "0", "0", "0", "3"], timeout=30_000)


def word_a_rule(attorney):
    follow(attorney, "Rubric")
    follow(attorney, "Edit the rubric")
    attorney.get_by_role("button", name="Add a rule").click()
    rule = attorney.locator("[data-list=rules] details").last
    rule.get_by_label("Short name").fill("Receipt")
    rule.get_by_label("The rule").first.fill(RULE)
    rule.get_by_label("Delivery").check()
    assert_accessible(attorney)
    follow(attorney, "See what it touches")
    expect(attorney.get_by_role("status")).to_contain_text("3 gold labels, of which 1 came from")
    attorney.get_by_role("checkbox", name="supported").check()
    follow(attorney, "Update the list")
    expect(attorney.get_by_role("status")).to_contain_text("2 gold labels, of which 1 came from")
    attorney.get_by_label("Why the rubric changes").fill("Reviewers read a courier's word apart.")
    follow(attorney, "Approve version 2")


def apply_the_rule(paralegal, firm, cases):
    firm.wait()
    paralegal.goto(firm.url("home"))
    follow(paralegal, "Inbox", "Batches")
    follow(paralegal, "Apply the rule")
    expect(paralegal.get_by_text(RULE).first).to_be_visible()
    expect(paralegal.locator(".listed")).to_have_count(cases)
    expect(paralegal.locator(".listed").first).to_be_focused()  # once its keys work
    for case in paralegal.locator(".listed").all():
        case.focus()
        paralegal.keyboard.press("3")
        paralegal.keyboard.press("a")
    follow(paralegal, "Save these answers")


def test_a_disagreement_becomes_a_rule_and_new_gold_while_old_scores_stand(new_page, firm):
    firm.doubt("disputed")
    firm.add_records("earlier", "untouched")
    known = (
        {"record": "earlier", "label": "supported"},
        {"record": "untouched", "label": "contradicted"},
    )
    firm.add_labels(*known)
    firm.add_outputs(*known)
    firm.wait()
    admin, first, attorney = (
        firm.sign_in(new_page(), name) for name in ("admin", "paralegal", "attorney")
    )
    second = new_page()
    invite_a_paralegal(admin, second, firm)

    # Two paralegals disagree, and the attorney adjudicates.
    for paralegal, digit in ((first, "3"), (second, "1")):
        follow(paralegal, "Review")
        answer_blind_then_finish(paralegal, digit)
    follow(attorney, "Inbox", "Disputes")
    expect(attorney.get_by_text("Delivery: insufficient / supported")).to_be_visible()
    follow(attorney, "Adjudicate")
    answer_blind_then_finish(attorney, "1")
    take_snapshot(attorney, "Before the rule")
    expect_scores(attorney, right="3", wrong="0")

    # A new rule has the gold that it touches asked again. One paralegal applies it to the batch;
    # the answers contradict gold, so the other gives second opinions.
    word_a_rule(attorney)
    apply_the_rule(first, firm, cases=2)
    follow(second, "Review")
    for _ in range(2):
        answer_blind_then_finish(second, "3")

    take_snapshot(attorney, "Under the rule")
    expect_scores(attorney, right="1", wrong="2")
    expect(attorney.locator("#differences tbody tr")).to_have_count(2)
    assert_accessible(attorney)
    follow(attorney, "disputed")
    expect(attorney.get_by_text("The rubric changed: rule receipt")).to_be_visible()
    expect(attorney.get_by_text("agent was right, and is now wrong")).to_be_visible()
    follow(attorney, "1 (Before the rule)")
    expect_scores(attorney, right="3", wrong="0")

    # The first ruling is still on file, marked as superseded, and prints as a memo.
    follow(attorney, "Precedents")
    attorney.get_by_label("Standing").select_option("Superseded")
    follow(attorney, "Search")
    follow(attorney, "Delivery: disputed")
    expect(attorney.get_by_text("Superseded by decision")).to_be_visible()
    expect(attorney.get_by_text("Memorandum of decision")).to_be_hidden()
    attorney.emulate_media(media="print")
    expect(attorney.get_by_text("Memorandum of decision")).to_be_visible()
    expect(attorney.get_by_role("navigation")).to_have_count(0)
    attorney.emulate_media(media="screen")
    follow(attorney, "has changed since")
    expect(attorney.get_by_text(RULE)).to_be_visible()
    follow(attorney, "Rubric", "All versions")
    follow(attorney, "Gold")
    follow(attorney, "Records")
    attorney.get_by_role("searchbox").fill("couriers")
    follow(attorney, "Search")
    expect(attorney.locator("mark")).to_have_text(["courier"] * 3)

    follow(admin, "Team", "Figures")
    expect(admin.get_by_role("link", name=firm.username("newcomer"))).to_be_visible()
    assert verify(firm.project.pk).ok
