import json

import pytest
from playwright.sync_api import expect

from metis_review.reviews.models import Draft, Judgment
from metis_review.workflows.boundaries import Reach, approve_rule
from pipeline.rubric import Rule
from tests.accessibility import assert_accessible
from tests.firm import FIELD, PASSWORD, Firm
from tests.screens.steps import select_text, send
from tests.shared import SHARED

NDA = SHARED / "nda"


def run(live, *arguments, **options):
    result = live.metis(*arguments, "--json", **options)
    assert result.returncode == 0, result.stderr
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_recorded_answers_on_real_agreements_are_reviewed_by_keyboard_and_exported(live, page):
    project = ("--project", "agreements")
    run(live, "project", "create", "agreements", "--rubric", NDA / "rubric.yaml")
    for name in ("first-reader", "second-reader"):
        run(
            live,
            "user",
            "add",
            name,
            *project,
            "--role",
            "paralegal",
            "--password-stdin",
            input=PASSWORD,
        )
    full = (*project, "--candidate", "full")
    imports = [
        run(live, "import", "records", NDA / "records.jsonl", *project),
        run(live, "import", "outputs", NDA / "outputs/full.jsonl", *full),
        run(
            live,
            "import",
            "ratings",
            NDA / "ratings/full.excerpts.jsonl",
            *full,
            "--judge",
            "excerpts",
        ),
    ]
    assert [report["added"] for (report,) in imports] == [61, 1037, 1037]
    run(live, "wait", *project)
    (status,) = run(live, "status", *project)
    assert status["cases"] == 1037
    assert status["open_questions"] > 40

    entered = {}
    for name in ("first-reader", "second-reader"):
        page.context.clear_cookies()
        page.goto("/p/agreements/review/")
        page.fill("[name=login]", name)
        page.fill("[name=password]", PASSWORD)
        page.keyboard.press("Enter")
        expect(page.get_by_role("button", name="Lock my answer")).to_be_visible()
        # The second reader is handed whichever of the first one's answers need a second opinion.
        while page.get_by_role("button", name="Lock my answer").count():
            expect(page.get_by_text("The machine said")).to_have_count(0)
            send(page, "3")
        while page.get_by_role("button", name="Finish").count():
            expect(page.get_by_text("The machine said")).to_be_visible()
            question = int(page.get_attribute("#panel", "data-question"))
            entered[question] = page.locator("[data-key=B] .excerpt").text_content()
            send(page, "b")

    decisions, gold = (run(live, "export", kind, *project) for kind in ("decisions", "gold"))
    texts = {record["id"]: record["text"] for record in run(live, "export", "records", *project)}
    assert decisions
    for decision, label in zip(decisions, gold, strict=True):
        (evidence,) = label["evidence"]
        assert (decision["label"], label["label"]) == ("insufficient", "insufficient")
        assert decision["evidence"] == [evidence]
        assert evidence["quote"] == entered[decision["question"]]
        assert evidence["quote"] == texts[label["record"]][evidence["start"] : evidence["end"]]
    assert run(live, "ledger", "verify", *project)[0]["ok"]


def reviewing(page, firm, *keys, name="paralegal", **output):
    firm.doubt(*keys, **output)
    firm.wait()
    firm.sign_in(page, name).goto(firm.url("review"))
    return page


def test_a_routine_question_takes_four_keystrokes_and_no_mouse(page, firm):
    reviewing(page, firm, "r1", "r2", "r3")
    assert_accessible(page)

    for following in ("r2", "r3"):
        send(page, "1")  # a digit and Ctrl+Enter
        assert_accessible(page)
        send(page, "a")  # a letter and Ctrl+Enter
        expect(page.locator(".reader h1")).to_have_text(following)
        expect(page.get_by_role("button", name="Lock my answer")).to_be_visible()

    assert [gold["label"] for gold in firm.export("gold")] == ["supported"] * 2
    page.keyboard.press("?")
    expect(page.get_by_role("dialog")).to_contain_text("Mark a passage as evidence")
    assert_accessible(page)


@pytest.mark.parametrize(
    ("text", "selected", "stored"),
    [
        ("📎 No notice was sent.", ["notice"], [(5, 11, "notice")]),
        ("Denied.  See Ex. 4", ["Denied.  See Ex. 4"], [(0, 18, "Denied.  See Ex. 4")]),
        ("The Board denied the claim.", ["claim", "Board"], [(4, 9, "Board"), (21, 26, "claim")]),
        ("The Board denied the claim.", ["Board", "claim"], [(4, 9, "Board"), (21, 26, "claim")]),
        ("One 𝒜.\r\n\r\nTwo e\u0301.\r\nEnd.", ["𝒜.\r\n\r\nTwo"], [(4, 13, "𝒜.\r\n\r\nTwo")]),
    ],
)
def test_selected_text_is_stored_at_its_code_points(page, firm, text, selected, stored):
    firm.add_records({"id": "r1", "text": text})
    reviewing(page, firm, "r1")

    send(page, "1")
    for words in selected:
        select_text(page, words)
        page.keyboard.press("s")
    send(page)

    evidence = firm.export("gold")[0]["evidence"]
    assert [(each["start"], each["end"], each["quote"]) for each in evidence] == stored


def test_a_draft_survives_leaving_a_reload_and_a_lost_connection_and_stays_cleared(page, firm):
    reviewing(page, firm, "r1")
    note = page.get_by_role("textbox", name="Note")

    for typed in ("Check the receipt.", ""):
        note.fill(typed)
        page.goto(firm.url("history"))
        page.goto(firm.url("review"))
        expect(note).to_have_value(typed)

    page.context.set_offline(True)
    note.fill("Typed on the train.")
    page.keyboard.press("Escape")
    page.keyboard.press("2")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_role("alert")).to_contain_text("could not be reached")
    with page.expect_response("**/draft/"):
        page.context.set_offline(False)
    assert Draft.objects.get(project=firm.project).content["note"] == ["Typed on the train."]
    page.reload()
    expect(note).to_have_value("Typed on the train.")
    expect(page.get_by_role("radio", name="Contradicted")).to_be_checked()


def test_a_changed_answer_with_no_reason_puts_the_cursor_where_the_reason_goes(page, firm):
    reviewing(page, firm, "r1")
    send(page, "1", "a")

    send(page, "2")

    expect(page.get_by_label("Why you changed your answer")).to_be_focused()


def test_a_double_click_on_postpone_or_lock_moves_one_step(page, firm):
    reviewing(page, firm, "r1", "r2", "r3")

    page.get_by_role("button", name="Postpone").dblclick(delay=90)
    expect(page.locator(".reader h1")).to_have_text("r2")
    page.keyboard.press("1")
    page.keyboard.press("a")
    page.get_by_role("button", name="Lock my answer").dblclick(delay=90)
    expect(page.get_by_text("The machine said")).to_be_visible()
    page.get_by_role("button", name="Finish").dblclick(delay=90)

    expect(page.locator(".reader h1")).to_have_text("r3")
    actions = [entry["action"] for entry in firm.export("ledger")]
    assert (actions.count("question.postponed"), actions.count("judgment.finished")) == (1, 1)


def test_a_long_record_opens_at_its_passage_is_searchable_and_keeps_its_place(page, firm):
    filler = "".join(f"Clause {n} concerns rent and repairs.\n" for n in range(3000))
    text = f"Heliotrope.\n{filler}The notice was delivered by hand.\n{filler}Heliotrope again."
    firm.add_records({"id": "r1", "text": text})
    cited = [{"quote": f"Clause {n} concerns rent and repairs."} for n in range(2996, 3000)]
    reviewing(page, firm, "r1", evidence=[*cited, {"quote": "The notice was delivered by hand."}])

    expect(page.locator(".text")).to_contain_text("Heliotrope again.")
    expect(page.locator(".text p", has_text="delivered by hand")).to_be_in_viewport()
    page.keyboard.press("/")
    page.keyboard.type("heliotrope")
    page.keyboard.press("Enter")
    expect(page.locator("#find-count")).to_have_text("2 of 2")
    page.keyboard.press("Escape")
    send(page, "1")

    expect(page.locator(".text p", has_text="Heliotrope again.")).to_be_in_viewport()


def test_time_is_counted_only_while_the_reviewer_is_active(page, firm):
    page.clock.install()
    reviewing(page, firm, "r1")
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 1)

    page.keyboard.press("1")
    page.clock.run_for("10:00")
    send(page, "1")

    assert 59 <= Judgment.objects.get(project=firm.project).active_seconds <= 70


def test_a_changed_answer_asks_why_and_a_finished_one_can_be_reopened(page, firm):
    reviewing(page, firm, "r1")
    why = page.get_by_label("Why you changed your answer")
    send(page, "1")
    expect(why).to_be_hidden()
    page.keyboard.press("Shift+Digit3")
    expect(why).to_be_visible()
    page.keyboard.press("Shift+Digit3")
    send(page, "a")
    assert_accessible(page)

    page.goto(firm.url("history"))
    assert_accessible(page)
    page.get_by_role("link", name="Reopen").click()
    expect(page.get_by_role("button", name="Correct my answer")).to_be_visible()
    page.keyboard.press("2")
    page.get_by_label("Why you are reopening it").fill("I misread it.")
    page.keyboard.press("Control+Enter")

    expect(page.get_by_role("status")).to_contain_text("second opinion")
    expect(page.locator("tbody tr").first).to_contain_text("SupportedContradicted")


def test_an_answer_chosen_by_its_key_comes_into_view(page, firm):
    page.set_viewport_size({"width": 1024, "height": 400})
    reviewing(page, firm, "r1")
    send(page, "1")
    third = page.locator("[aria-keyshortcuts='3']")
    expect(third).not_to_be_in_viewport()
    page.keyboard.press("3")
    expect(third).to_be_in_viewport()


def test_an_action_sequence_is_built_from_its_steps(page):
    steps = {"search": "Find it.", "read": "Read it.", "file": "File it."}
    firm = Firm(
        {"fields": [{"id": "f", "question": "Do what?", "type": "actions", "labels": steps}]}
    )
    reviewing(page, firm, "r1", field="f", label="search > file")

    for step in ("+ search", "+ read"):
        page.get_by_role("button", name=step).click()
    assert_accessible(page)
    send(page)
    assert_accessible(page)
    send(page, "n")

    assert firm.export("gold")[0]["label"] == "search > read"


def test_answers_down_a_list_survive_a_reload_and_a_lost_connection(page, firm):
    firm.add_records("r1", "r2")
    firm.add_labels(*({"record": key, "label": "supported"} for key in ("r1", "r2")))
    rule = Rule(id="receipt", text="Only a receipt shows delivery.", fields=(FIELD,))
    approve_rule(firm.actor("attorney"), rule, Reach([FIELD]), [], based_on=1)
    firm.wait()
    firm.sign_in(page, "paralegal").goto(firm.url("batch", field=FIELD, rule=rule.id))

    with page.expect_response(firm.url("list_drafts")):
        page.keyboard.press("3")
    page.reload()
    page.route("**/drafts/", lambda route: route.abort())
    page.keyboard.press("j")
    page.keyboard.press("2")
    page.reload()

    chosen = page.locator("[type=radio]:checked")
    assert chosen.evaluate_all("all => all.map(x => x.value)") == ["insufficient", "contradicted"]
