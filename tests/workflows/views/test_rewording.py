import json

import pytest

from metis_review.formats.settings import read_yaml
from metis_review.intake.founding import rubric_templates
from metis_review.records.models import Wall
from metis_review.rubrics.queries import current_rubric
from metis_review.rules.authority import Action, Grant, Role
from metis_review.workflows.asking import request_review
from pipeline.rubric import Rubric
from tests.api.calling import Program
from tests.firm import FIELD, RUBRIC, Firm

RULE = {"key": "+1", "title": "Receipt", "text": "Only a receipt shows it.", "fields": [FIELD]}


@pytest.fixture
def gold(firm):
    firm.add_records("g1", "g2")
    firm.add_labels(
        {"record": "g1", "label": "supported"},
        {"record": "g2", "label": "contradicted"},
        {"record": "g2", "label": "supported", "field": "written"},
    )


class Editing:
    def __init__(self, firm, **query):
        self.client, self.url = firm.client("attorney"), firm.url("edit_rubric", **query)
        context = self.client.get(self.url).context
        self.draft, self.based_on = json.loads(context["editor"].state()), context["base"].number

    def post(self, **data):
        form = {"draft": json.dumps(self.draft), "based_on": self.based_on}
        return self.client.post(self.url, form | data, follow=True)

    def approve(self, **ticks):
        preview = self.post(previewed="", **ticks) if ticks else self.post()
        ticks = ticks or {"reviewed": preview.context["form"].data["reviewed"]}
        previewed = preview.context.get("previewed", "")
        return self.post(approve="", previewed=previewed, reason="Clearer.", **ticks)


def asked_again(firm):
    firm.work()
    rows = firm.export("questions")
    return [
        (q["record"], q["field"], firm.question(q["record"], q["field"]).first_duty) for q in rows
    ]


def test_a_new_rule_sends_the_gold_that_was_ticked_to_a_batch(firm, gold):
    editing = Editing(firm)
    editing.draft["rules"].append(RULE)
    assert "2 gold labels" in editing.post().text
    assert current_rubric(firm.operator).number == 1

    editing.approve(reviewed=[FIELD], answers=["supported"])

    assert asked_again(firm) == [("g1", FIELD, "apply_rule")]


def test_a_new_definition_has_its_field_reviewed_in_full_and_shows_in_the_comparison(firm, gold):
    editing = Editing(firm)
    editing.draft["fields"][1]["supported"] = "The record proves it."

    editing.approve()

    assert asked_again(firm) == [("g2", "written", "verify")]
    page = firm.client("paralegal").get(firm.url("rubric_comparison")).text
    assert "The record <del>establishes</del><ins>proves</ins> it." in page
    assert "Clearer." in page


def test_a_new_title_or_field_touches_no_gold(firm, gold):
    editing = Editing(firm)
    editing.draft["fields"][0]["title"] = "Service"
    editing.draft["fields"].append({"key": "+1", "title": "Signed", "claim": "It was signed."})

    assert "Rubric version 2 is approved" in editing.approve().text
    assert asked_again(firm) == []


def test_gold_that_names_a_removed_label_must_be_asked_again(firm, gold):
    editing = Editing(firm)
    labels = [{"label": "yes"}, {"label": "no"}]
    editing.draft["fields"][0] |= {"type": "label", "question": "Delivered?", "labels": labels}

    assert "must be asked again" in editing.approve(reviewed=[]).text
    assert current_rubric(firm.operator).number == 1


def test_approval_needs_a_change_a_reason_and_the_ticks_that_were_previewed(firm, gold):
    editing = Editing(firm)
    assert "Nothing has changed" in editing.post().text
    editing.draft["rules"].append(RULE)
    shown = {"approve": "", "previewed": editing.post().context["previewed"]}

    assert "Say why" in editing.post(**shown, reviewed=[FIELD]).text
    assert "Your ticks changed" in editing.post(**shown, reason="Clearer.").text
    assert RULE["text"] in editing.post(back="").context["editor"].state()
    assert current_rubric(firm.operator).number == 1


def test_nobody_undoes_a_version_that_was_approved_meanwhile(firm):
    slow, quick = Editing(firm), Editing(firm)
    slow.draft["rules"].append(RULE)
    quick.draft["instructions"] = "Read it all."
    quick.approve()

    refusal = slow.approve().text

    assert "while you were editing" in refusal
    assert RULE["text"] in refusal


def test_an_attorney_for_one_field_cannot_change_the_instructions_for_all(firm):
    narrow = Grant(role=Role.ATTORNEY, action=Action.SET_BOUNDARY, fields=(FIELD,))
    firm.set_grants(lambda grant: grant.action != Action.SET_BOUNDARY, [narrow])
    editing = Editing(firm)
    editing.draft["instructions"] = "Read it all."

    assert "no authority" in editing.post().text
    assert firm.client("paralegal").get(firm.url("edit_rubric")).status_code == 403


@pytest.mark.parametrize("cause", ["wall", "open question"])
def test_an_example_that_is_closed_to_the_editor_is_neither_shown_nor_lost(db, cause):
    example = {"label": "supported", "text": "Blue heron.", "matter": "r1"}
    firm = Firm(RUBRIC | {"fields": [RUBRIC["fields"][0] | {"examples": [example]}]})
    firm.add_records("r1")
    assert "Blue heron." in firm.client("attorney").get(firm.url("rubric")).text
    if cause == "wall":
        Wall.objects.create(member=firm.member("attorney"), matter=firm.record("r1").matter)
    else:
        request_review(firm.operator, firm.record("r1"), FIELD, "A doubt.")
    editing = Editing(firm)
    editing.draft["fields"][0]["examples"].append({"label": "contradicted", "text": "Another."})

    pages = [editing.post(), editing.approve(), editing.client.get(firm.url("rubric_comparison"))]

    assert ["Another." in p.text and "Blue heron." not in p.text for p in pages] == [True] * 3
    assert len(current_rubric(firm.operator).rubric.field(FIELD).examples) == 2
    copies = [
        editing.client.get(firm.url("rubric", download=1)),
        Program(firm, "attorney").get("rubric"),
    ]
    assert ["Another." in c.text and "Blue heron." not in c.text for c in copies] == [True] * 2
    assert "Blue heron." not in editing.client.get(firm.url("edit_rubric", restore=1)).text


@pytest.mark.parametrize("rubric", rubric_templates().values(), ids=rubric_templates())
def test_the_download_and_the_api_each_give_a_rubric_file(db, rubric, tmp_path):
    firm, file = Firm(rubric.model_dump()), tmp_path / "rubric.json"

    file.write_bytes(firm.client("developer").get(firm.url("rubric", download=1)).content)

    assert read_yaml(file, Rubric.model_validate) == rubric
    assert (
        Rubric.model_validate(Program(firm, "developer").get("rubric").json()["rubric"]) == rubric
    )


def test_restoring_a_version_brings_back_its_wording_and_keeps_what_was_added_for_new_fields(firm):
    first, editing = current_rubric(firm.operator).rubric, Editing(firm)
    editing.draft["instructions"] = "Read it all."
    editing.draft["fields"][0]["claim"] = "It was served."
    editing.draft["fields"].append({"key": "+1", "title": "Signed", "claim": "It was signed."})
    editing.draft["rules"] = [RULE, RULE | {"key": "+2", "title": "Ink", "fields": ["+1"]}]
    editing.approve()

    assert "Rubric version 3 is approved" in Editing(firm, restore=1).approve().text

    now = current_rubric(firm.operator).rubric
    assert (now.instructions, now.fields[:-1]) == (first.instructions, first.fields)
    assert (now.fields[-1].id, now.rules[:-1], now.rules[-1].id) == ("signed", first.rules, "ink")


def test_limiting_a_rule_to_a_jurisdiction_is_shown_and_touches_its_gold(firm, gold):
    first = Editing(firm)
    first.draft["rules"].append(RULE)
    first.approve(reviewed=[])
    editing = Editing(firm)
    editing.draft["rules"][1]["jurisdiction"] = "Ontario"

    page = editing.post().text

    assert "<ins>Ontario</ins>" in page
    assert "2 gold labels" in page


def test_only_an_unticked_field_can_be_said_to_mean_what_it_did(firm, gold):
    editing = Editing(firm)
    editing.draft["fields"][1]["supported"] = "The record proves it."

    assert "Untick each field" in editing.approve(reviewed=["written"], same_meaning="on").text
    editing.approve(reviewed=[], same_meaning="on")

    assert current_rubric(firm.operator).same_meaning == ["written"]
