import shutil

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from playwright.sync_api import expect

from metis_review.records.models import Wall
from metis_review.rules.policy import Policy
from metis_review.study.folders import read_study
from metis_review.study.models import Study
from metis_review.study.replay import replay
from metis_review.study.settings import Settings
from tests.accessibility import assert_accessible
from tests.study import leases

FORM = {"candidate": "agent", "percent": 20, "minutes": 3, "seed": 0}


def start(firm, name="developer", **form):
    firm.client(name).post(firm.url("new_study"), FORM | form)
    return Study.objects.get(project=firm.project)


def finished(firm, started):
    firm.work()
    started.refresh_from_db()
    return started


def zipped(tmp_path, files):
    leases.write(tmp_path / "leases", files)
    return shutil.make_archive(tmp_path / "leases", "zip", tmp_path, "leases")


def test_a_projects_own_cases_give_what_the_same_folder_gives(firm, tmp_path):
    files = leases.rows(24)
    leases.load(firm, files)
    firm.doubt("partly")
    firm.add_labels({"record": "partly", "label": "contradicted"})
    cases = read_study(leases.write(tmp_path, files), "agent", None)
    expected = replay(*cases, Settings(budget=0.2), Policy())

    result = finished(firm, start(firm)).result

    assert result["cases"] == 48
    assert {name: arm["finds"] for name, arm in result["arms"].items()} == {
        name: arm.finds for name, arm in expected.arms.items()
    }
    assert "r000" not in str(result)


def test_a_study_leaves_out_the_matters_that_its_author_is_screened_from(firm):
    leases.load(firm, leases.rows(4))
    Wall.objects.create(member=firm.member("attorney"), matter=firm.record("r000").matter)

    result = finished(firm, start(firm, "attorney")).result

    assert (result["cases"], result["errors"]) == (6, 0)


@pytest.mark.parametrize(
    ("form", "message"),
    [
        ({}, "No record has gold on every field"),
        ({"folder": SimpleUploadedFile("a.zip", b"no zip")}, "The zip of the study folder"),
    ],
)
def test_a_study_that_cannot_run_says_why(firm, form, message):
    firm.doubt("r1")

    refused = finished(firm, start(firm, **form))

    assert message in firm.client("developer").get(firm.url("study", refused.pk)).text


def test_cancelling_stops_a_study_and_deletes_its_upload(firm, django_capture_on_commit_callbacks):
    started = start(firm, folder=SimpleUploadedFile("a.zip", b"text"))
    stored = started.folder
    assert default_storage.exists(stored)

    with django_capture_on_commit_callbacks(execute=True):
        firm.client("developer").post(firm.url("cancel_study", started.pk))

    assert finished(firm, started).state == Study.State.CANCELLED
    assert not default_storage.exists(stored)


def test_the_list_of_studies_can_be_searched(firm):
    firm.doubt("r1")
    start(firm)

    listed = firm.client("developer").get(firm.url("studies", q="other")).text

    assert 'name="q" value="other"' in listed
    assert "No study matches" in listed


def test_a_paralegal_may_not_run_a_study(firm):
    assert firm.client("paralegal").post(firm.url("new_study"), FORM).status_code == 403


def test_an_attorney_uploads_a_folder_and_reads_the_plot(live, firm, page, tmp_path):
    firm.sign_in(page, "attorney").goto(firm.url("studies"))
    page.get_by_role("link", name="Run a study").click()
    assert_accessible(page)
    page.get_by_label("Candidate").fill("agent")
    page.get_by_label("Percent of the cases").fill("20")
    page.get_by_label("A study folder").set_input_files(zipped(tmp_path, leases.rows()))
    page.get_by_role("button", name="Run the study").click()

    expect(page.get_by_role("img", name="The queue ends at 15")).to_be_visible(timeout=30_000)
    expect(page.get_by_text("Release delay")).to_be_visible()
    assert_accessible(page)
