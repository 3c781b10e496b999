"""The cache is given a socket that nothing listens on."""

import pytest

from metis_review.administration.verifying import start_check
from metis_review.api import limits
from metis_review.intake.models import Upload
from metis_review.intake.progress import progress_of
from metis_review.ledger.queries import latest_check
from metis_review.reports import figures
from metis_review.reports.status import status
from tests.api.calling import Program
from tests.firm import PASSWORD
from tests.reports.reading import text_of_page


@pytest.fixture
def firm(firm, settings, tmp_path):
    firm.ask("a", "b")
    absent = settings.CACHES["default"] | {"LOCATION": f"unix://{tmp_path}/none"}
    settings.CACHES = settings.CACHES | {"default": absent}
    return firm


@pytest.mark.parametrize(("small", "shown"), [(2500, "Signals 2"), (0, "could not count")])
def test_home_and_status_still_answer(firm, monkeypatch, small, shown):
    monkeypatch.setattr(figures, "MOST_ROWS_AT_ONCE", small)
    client = firm.client("developer")

    assert shown in text_of_page(client.get(firm.url("home")))
    assert client.get(firm.url("newest")).status_code == 200
    assert status(firm.operator)["signals"] == 2
    assert Program(firm, "developer").get("status").json()["signals"] == 2


def test_no_password_is_tried_while_failures_cannot_be_counted(firm, client):
    given = {"login": firm.member("attorney").user.username, "password": PASSWORD}

    refused = client.post("/accounts/login/", given)

    assert (refused.status_code, "(Redis) is not answering" in refused.text) == (503, True)
    assert client.get(firm.url("home")).url.startswith("/accounts/login/")


def test_a_token_is_still_held_to_its_rate(firm, monkeypatch):
    monkeypatch.setattr(limits, "CALLS_A_MINUTE", 2)
    program = Program(firm, "developer")

    assert [program.get("me").status_code for _ in range(3)] == [200, 200, 429]


def test_the_ledger_is_still_checked_and_its_page_shown(firm):
    client = firm.client("auditor")
    start_check(firm.actor("auditor"))

    assert client.get(firm.url("ledger")).status_code == 200
    firm.work()
    assert latest_check(firm.project.pk).problems == []


def test_an_uploads_progress_is_unknown_and_no_error(firm):
    assert progress_of(Upload(pk=1)).lines == 0
