import pytest
from allauth.usersessions.models import UserSession
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from metis_review.accounts.actor import Actor
from metis_review.accounts.models import Project, User
from metis_review.errors import NotAllowedError
from metis_review.intake import first_run
from metis_review.intake.first_account import invitation_path
from metis_review.intake.founding import found_project, rubric_templates
from metis_review.ledger.models import ActorKind, Entry
from metis_review.ledger.verification import verify
from metis_review.reports.next_steps import next_steps
from metis_review.rubrics.forms import RubricForm
from metis_review.rubrics.queries import current_rubric, field_names
from metis_review.rules.authority import Action, Role
from metis_review.runs.models import Run
from tests.firm import PASSWORD

ACCOUNT = {"username": "founder", "password": PASSWORD, "again": PASSWORD}
LEASES = rubric_templates()["leases"]


def test_the_first_accounts_address_works_once_and_cannot_be_left_out(db):
    path = invitation_path()
    assert Client().post(f"/start/{'0' * 32}/", ACCOUNT).status_code == 404
    assert (
        "too common"
        in Client().post(path, ACCOUNT | {"password": "password", "again": "password"}).text
    )

    assert Client().post(path, ACCOUNT).url == "/new/"

    assert Client().post(path, ACCOUNT | {"username": "second"}).status_code == 404
    assert (invitation_path(), User.objects.count()) == (None, 1)


def test_the_first_accounts_session_is_listed_and_can_be_ended(db, client):
    client.post(invitation_path(), ACCOUNT)
    assert client.get("/new/").status_code == 200

    UserSession.objects.get(user__username="founder").end()

    assert client.get("/new/").url.startswith("/accounts/login/")


def test_signing_in_to_an_empty_install_says_where_the_first_account_is_made(db):
    assert "There is no account yet" in Client().get("/accounts/login/").text
    Client().post(invitation_path(), ACCOUNT)
    assert "There is no account yet" not in Client().get("/accounts/login/").text


def test_a_project_starts_from_a_rubric_file_whose_faults_are_named_by_line(firm):
    def send(text):
        file = SimpleUploadedFile("ours.yaml", text.encode())
        form = {"name": "Filed", "role": "developer", "file": file}
        return firm.client("admin").post("/new/file/", form)

    assert "ours.yaml, line 3" in send("name: x\nfields:\n  - id: n-1\n").text
    assert not Project.objects.filter(slug="filed").exists()

    assert send("name: x\nfields:\n  - id: n-1\n    claim: Notice was given.\n").status_code == 302
    assert list(field_names(Actor.system(Project.objects.get(slug="filed")))) == ["n-1"]


def test_only_an_admin_starts_another_project(firm):
    assert firm.client("attorney").get("/new/").status_code == 403
    with pytest.raises(NotAllowedError):
        found_project(firm.member("attorney").user, "Leases", LEASES, Role.ATTORNEY)

    admin = firm.member("admin").user
    founders = [found_project(admin, "Leases", LEASES, Role.ATTORNEY) for _ in range(2)]
    assert [each.project.slug for each in founders] == ["leases", "leases-2"]
    assert verify(founders[0].project_id).ok


def test_a_project_founded_in_the_browser_credits_its_founder_and_never_the_command_line(firm):
    founder = found_project(firm.member("admin").user, "Leases", LEASES, Role.ATTORNEY)

    assert current_rubric(founder).author_id == founder.user_id
    assert not Entry.objects.filter(project_id=founder.project_id, actor_kind=ActorKind.OPERATOR)


@pytest.mark.parametrize("role", [Role.ATTORNEY, Role.PARALEGAL, Role.DEVELOPER])
def test_a_founder_can_begin_alone_but_a_developer_neither_judges_nor_seals(firm, role):
    founder = found_project(firm.member("admin").user, "Leases", LEASES, role)

    assert {Action.IMPORT_RECORDS, Action.RUN, Action.MANAGE_PEOPLE} <= founder.actions
    assert founder.judges == founder.may(Action.SEAL) == (role != Role.DEVELOPER)


@pytest.mark.parametrize("rubric", rubric_templates().values(), ids=rubric_templates())
def test_a_template_passes_through_the_form_unchanged(rubric):
    editor = RubricForm({"draft": RubricForm(None, rubric).state()}, rubric)
    assert editor.is_valid()
    assert editor.rubric == rubric


def test_a_provider_shows_its_cost_and_needs_an_admins_consent(firm):
    firm.add_records("r1")
    url, address = firm.url("setup_run"), "https://api.anthropic.com"
    firm.member("admin", "developer")
    admin, developer = firm.client("admin"), firm.client("developer")
    local, claude = admin.get(url).context["offers"]
    assert local.estimate == 0 < claude.estimate < claude.budget

    admin.post(url, {"candidate": "claude"})
    assert developer.post(url, {"candidate": "claude", "consent": address}).status_code == 403
    assert not Run.objects.filter(project=firm.project).exists()

    admin.post(url, {"candidate": "claude", "consent": address})
    run = Run.objects.get(project=firm.project)
    assert (run.total, run.budget) == (2, claude.budget)
    assert firm.operator.policy.allowed_destinations == (address,)


def test_home_leads_a_developer_from_records_to_a_whole_run(firm, monkeypatch):
    def suggested():
        return [step.what for step in next_steps(Actor.person(firm.member("developer")))]

    assert "Add the first records" in suggested()
    firm.add_records("r1", "r2")
    assert "Start the first run" in suggested()

    monkeypatch.setattr(first_run, "MOST_RECORDS", 1)
    firm.client("developer").post(firm.url("setup_run"), {"candidate": "local"})
    assert "Run the remaining records" in suggested()

    monkeypatch.undo()
    firm.client("developer").post(firm.url("setup_run"), {"candidate": "local"})
    assert not {"Start the first run", "Run the remaining records"} & set(suggested())


def test_home_tells_the_custodian_when_nothing_is_sealed(firm):
    firm.add_records("r1")
    assert "Seal a share of the next records" in firm.client("custodian").get(firm.url("home")).text
