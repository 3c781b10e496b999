import os
import subprocess
import sys

import pytest

from metis_review.errors import BadInputError
from metis_review.reach import host_names, is_beyond_loopback
from tests.stack import CHECKOUT


def test_naming_the_server_is_all_that_a_clean_deployment_check_takes():
    given = {
        "DJANGO_SETTINGS_MODULE": "metis_review.settings",
        "METIS_URL": "https://metis.firm.example",
        "METIS_DEBUG": "1",
    }
    command = [sys.executable, CHECKOUT / "manage.py", "check", "--deploy", "--fail-level=DEBUG"]

    result = subprocess.run(command, env=os.environ | given, capture_output=True, text=True)

    assert "no issues (0 silenced)" in result.stdout, result.stderr


@pytest.mark.parametrize(
    ("url", "others", "expected"),
    [
        ("", [], False),
        ("http://localhost:8000", ["127.0.0.2"], False),
        ("https://localhost", [], True),
        ("https://metis.firm.example", [], True),
        ("", ["metis.firm.example"], True),
        ("", ["localhost.firm.example"], True),
        ("", ["*"], True),
    ],
)
def test_any_name_but_loopbacks_means_that_others_can_reach_the_server(url, others, expected):
    assert is_beyond_loopback(url, host_names(url, others)) == expected


@pytest.mark.parametrize(
    "url", ["http://metis.firm.example", "metis.firm.example", "https://firm.example/metis"]
)
def test_an_address_that_cannot_be_served_safely_is_refused(url):
    with pytest.raises(BadInputError, match="must begin with https"):
        host_names(url, [])
