"""Missing evidence taken for a negative finding, from the first doubt to a repair."""

import json

import yaml
from playwright.sync_api import expect

from metis_review.cli.progress import follow
from metis_review.escalations.exports import needed_records
from metis_review.escalations.queries import unresolved
from metis_review.formats.lines import RecordLine
from metis_review.formats.reading import read_lines
from metis_review.records.actions import import_records
from metis_review.runs.access import access_candidate
from metis_review.workflows import demo
from metis_review.workflows.demo import example
from metis_review.workflows.demo.script import labels_in
from tests.accessibility import assert_accessible
from tests.escalations import scene
from tests.firm import Firm
from tests.screens.steps import send

RULE = "The field says what the record establishes. A lack of proof is insufficient, not a denial."
TRUTH = {
    line.record: line.label or line.allowed[0]
    for line in labels_in(demo.LABELS)
    if line.field == example.FIELD
}


def staged():
    firm = Firm(yaml.safe_load((demo.FIXTURES / "rubric.yaml").read_text()))
    firm.set_policy(**demo.SMALL_POLICY | {"escalations_at_once": 1})
    for name in ("paralegal", "paralegal-2", "attorney", "developer"):
        firm.member(name)
    import_records(firm.operator, read_lines(demo.FIXTURES / "records.jsonl", RecordLine))
    example.stage_example(firm.operator, demo.LABELS, follow)
    return firm


def test_the_worked_example_from_the_paraphrase_to_a_repair_that_cannot_be_released(live, new_page):
    firm = staged()
    developer, paralegal, attorney = (
        firm.sign_in(new_page(), name) for name in ("developer", "paralegal", "attorney")
    )
    standing = developer.locator("#standing")

    def escalation_says(words):
        firm.wait()
        developer.reload()
        expect(standing).to_contain_text(words)

    # E0: two judges accept the answer to the paraphrase, and a check does not.
    developer.goto(firm.url("escalations"))
    assert_accessible(developer)
    developer.get_by_role("link", name="Delivery of notice: missingness").click()
    expect(developer.locator("#E0")).to_contain_text("asserts “Notice was never delivered”")
    developer.get_by_text("The edits, word for word").click()
    expect(developer.locator("#E1")).to_contain_text("Remove a decisive fact")
    expect(developer.locator("#E2")).to_have_count(0)
    assert_accessible(developer)

    paralegal.goto(firm.url("review"))
    expect(paralegal.locator(".text")).to_contain_text(example.PARAPHRASE)
    send(paralegal, "4")
    for judge in example.JUDGES:
        expect(paralegal.locator("#panel")).to_contain_text(judge)
    paralegal.locator("[name=note]").fill("Does the field describe the record, or the event?")
    send(paralegal)
    escalation_says("waits for an unclear rule")

    # E1: the attorney clarifies, and the paralegal applies the rule to a batch.
    attorney.goto(firm.url("boundary", example.FIELD))
    attorney.get_by_label("Short name").fill("record, not event")
    attorney.get_by_label("The rule", exact=True).fill(RULE)
    attorney.get_by_label("It guards against").select_option("missingness")
    attorney.get_by_role("button", name="See what it touches").click()
    attorney.get_by_role("button", name="Approve the rule").click()
    expect(attorney.get_by_text("is approved")).to_be_visible()
    paralegal = firm.sign_in(new_page(), "paralegal-2")  # the first has seen the machine's answer
    paralegal.goto(firm.url("batches"))
    paralegal.get_by_role("link", name="Apply the rule").click()
    expect(paralegal.locator(".listed").first).to_be_focused()  # once its keys work
    for key in ("3", "a", "Control+Enter"):
        paralegal.keyboard.press(key)
    expect(paralegal.get_by_text("Saved 1 answer")).to_be_visible()

    # E2: second opinions, then the real slice, answered from the fixture's labels.
    while firm.wait() or (asked := list(scene.required(firm))):
        for question in asked:
            key, names = question.record.key, iter(("paralegal-2", "paralegal", "attorney"))
            while firm.question(key, example.FIELD).state == "open":
                if firm.offered(name := next(names), key=key):
                    firm.answer(name, TRUTH[key.partition("~")[0]], key=key)
    escalation_says("This version has the defect")
    expect(developer.locator("#E2")).to_contain_text("Records with the same answer · 4")

    # E3: a repair that has answered only its target case.
    found = scene.inquiry(firm, candidate=example.AGENT, field=example.FIELD)
    target = found.escalation.exhibits.get(part="lead").record.key
    fixed = {"record": target, "field": example.FIELD, "label": "insufficient"}
    firm.add_outputs(fixed, candidate="repaired")
    developer.get_by_role("link", name="Other versions and repairs").click()
    developer.get_by_label("What it changes").fill(
        "It keeps what is shown apart from what happened."
    )
    assert_accessible(developer)
    developer.get_by_role("button", name="Propose it").click()
    escalation_says("waits for the agent's answers")
    expect(developer.locator("#E0")).to_contain_text("1 right")
    expect(developer.locator("#E3")).to_contain_text("negation")
    expect(developer.locator("#E3")).to_contain_text("response-made")

    attorney.goto(developer.url)
    attorney.get_by_text("Sign how it ends").last.click()
    expect(attorney.get_by_label("Accepted scoped behaviour")).to_have_count(0)
    project = ("--project", firm.slug, "--candidate", "repaired", "--json")
    assert unresolved(access_candidate(firm.operator, "repaired")).exists()
    listed = json.loads(live.metis("escalations", *project).stdout)
    assert (listed[0]["scope"], listed[0]["hold"]) == ("E3", "outputs awaited")
    assert (
        len(list(needed_records(firm.operator, access_candidate(firm.operator, "repaired")))) > 20
    )
    check = live.metis("release", "check", "--development", *project)
    assert check.returncode == 3
    assert "Escalations: " in json.loads(check.stdout)["gates"][0]["reason"]
