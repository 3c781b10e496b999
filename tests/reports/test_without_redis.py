"""The cache is given a socket that nothing listens on."""

import pytest
from redis import RedisError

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

    with pytest.raises(RedisError):
        client.post("/accounts/login/", given)
