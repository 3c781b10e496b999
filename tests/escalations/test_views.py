import json

from metis_review.administration.walls import screen
from metis_review.escalations.actions.directing import set_tag
from metis_review.escalations.queries import release_suite
from metis_review.reports.holds import holds
from metis_review.reviews.models import Question
from metis_review.rules.escalation.terms import Hold
from metis_review.rules.failure_tags import Tag
from pipeline.tags import Severity
from tests import admitting
from tests.escalations import scene
from tests.escalations.scene import GAPS, inquiry
from tests.firm import FIELD

SECRET = "green sandpiper"
INCIDENT = {"record": GAPS[0], "field": FIELD, "candidate": "agent", "description": SECRET}


def held_for_outputs(firm):
    scene.add_records(firm)
    scene.add_gold(firm)
    scene.add_answers(firm)
    firm.work()
    return inquiry(firm)


def test_home_names_the_hold_and_its_page_gives_the_records_to_answer(firm):
    found, client = held_for_outputs(firm), firm.client("developer")
    (hold,) = (each for each in holds(firm.operator) if each.cause == Hold.OUTPUTS)
    assert "Download the records" in client.get(hold.url).text

    needed = client.get(firm.url("needed_records", found.pk)).getvalue().splitlines()
    lines = [json.loads(line) for line in needed]
    firm.add_outputs(*({"record": line["id"], "label": scene.faulty(line["id"])} for line in lines))
    firm.work()

    assert {tuple(line["fields"]) for line in lines} == {(FIELD,)}
    assert "This version has the defect" in client.get(hold.url).text
    assert "3 of 3" in client.get(firm.url("failure", found.escalation_id)).text
    assert firm.client("paralegal").get(firm.url("needed_records", found.pk)).status_code == 403


def test_home_has_no_hold_for_a_version_that_a_release_has_replaced(firm):
    admitting.release(firm)
    scene.add_records(firm)
    scene.add_gold(firm)
    scene.add_answers(firm, candidate="old")
    firm.work()

    (hold,) = (each for each in holds(firm.operator) if each.cause == Hold.OUTPUTS)

    assert inquiry(firm, candidate="old").hold == Hold.OUTPUTS
    assert hold.what.endswith("in new waits for the agent's answers.")


def test_a_reviewer_sees_counts_and_no_case_until_they_choose_to_look(firm):
    url, client = firm.url("escalation", scene.confirmed(firm).pk), firm.client("attorney")
    blind = client.get(url).text + client.get(url + "edits/").text
    assert "confirmed defect" in blind
    assert "gap-" not in blind
    assert "contradicted" not in blind

    client.post(url + "look/")

    assert "gap-0" in client.get(url).text


def test_a_wall_hides_a_matters_cases_and_variants(firm):
    url = firm.url("escalation", scene.confirmed(firm).pk)
    client = firm.client("developer")
    assert "gap-0" in client.get(url + "edits/").text

    screen(firm.actor("admin"), firm.member("developer"), GAPS[0], "A conflict.")

    assert "gap-0" not in client.get(url).text + client.get(url + "edits/").text


def test_home_warns_when_a_new_version_touches_a_tag_with_history(firm):
    scene.confirmed(firm)
    scene.add_answers(firm, scene.truth, "agent-2")
    firm.work()

    home = firm.client("developer").get(firm.url("home")).text

    assert "agent-2 touches a failure with history: missingness" in home


def test_an_incident_is_entered_on_a_form_and_kept_from_blind_reviewers(firm):
    scene.add_records(firm)
    scene.add_answers(firm)
    client, url = firm.client("developer"), firm.url("report_incident")
    form = INCIDENT | {"tag": "negation", "severity": "low"}
    assert "no real record “gone”" in client.post(url, form | {"record": "gone"}).text

    page = client.post(url, form, follow=True)

    assert SECRET in page.text
    assert SECRET not in firm.client("paralegal").get(page.request["PATH_INFO"]).text


def test_an_admin_edits_a_tag_and_a_developer_cannot(firm):
    url = firm.url("failure_tags", edit="missingness")
    form = {"meaning": "guessed", "severity": "medium", "adjacent": ["rubric"], "reason": "Ours."}
    assert firm.client("developer").post(url, form).status_code == 403
    assert (
        "cannot name a tag"
        in firm.client("admin").post(firm.url("failure_tags"), form | {"name": "Big"}).text
    )

    firm.client("admin").post(url, form)

    found = scene.confirmed(firm)
    assert found.severity == "medium"
    assert release_suite(firm.operator, found.candidate).adjacent_tags == {"rubric"}


def test_a_tag_that_an_admin_adds_is_on_every_form_and_has_its_severity(firm):
    set_tag(firm.actor("admin"), Tag("privilege", Severity.HIGH, (), "disclosed advice"), "New.")
    firm.add_records("r")
    client, editing = firm.client("attorney"), firm.url("write_test_case", firm.record("r").pk)
    for url in (firm.url("edit_rubric"), firm.url("variants"), firm.url("decisions"), editing):
        assert "privilege" in client.get(url).text

    edit = {"text": "Counsel advised.", "note": "Advice.", "questions": FIELD, "effect": "unknown"}
    client.post(editing, edit | {"tags": "privilege"})

    asked = Question.objects.get(project=firm.project)
    assert (asked.tags, asked.severity) == (["privilege"], Severity.HIGH)


def test_cases_that_a_version_has_not_answered_are_not_shown_as_free_of_the_defect(firm):
    found = scene.confirmed(firm)
    scene.add_answers(firm, scene.truth, "agent-2", keys=GAPS[:1])
    firm.work()

    page = firm.client("developer").get(firm.url("failure", found.escalation_id))

    (_, (lead, *_, affected, _), _), _ = page.context["versions"]
    assert (lead, affected) == ((0, 1, 1), (0, 0, 3))
    assert "3 open" in page.text
