"""A marker stands for a record's words, or a secret. It must turn up only where it belongs."""

import json
import logging
import os
import subprocess
import sys

import pytest
import redis
from django.db import connection, transaction
from django.test import Client

from metis_review.administration.digest import send_digests
from metis_review.logs import Formatter
from metis_review.records import views
from metis_review.reports import figures
from tests.accounts.signing_in import sign_in
from tests.conftest import STACK
from tests.crawl import crawl

MARKER = "heliotrope"


@pytest.fixture
def log(caplog):
    caplog.handler.setFormatter(Formatter())
    return caplog


def fail_in_python(record):
    raise ValueError(record.text) from KeyError(record.text)


def fail_in_postgresql(record):
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("SELECT %s::integer", [record.text])


@pytest.mark.parametrize("fail", [fail_in_python, fail_in_postgresql])
def test_a_crash_is_logged_by_type_and_place_and_quotes_nothing(firm, log, monkeypatch, fail):
    firm.add_records({"id": "r", "text": MARKER})
    monkeypatch.setattr(views, "typeset", fail)
    client = firm.client("paralegal")
    client.raise_request_exception = False

    response = client.get(firm.url("record_text", firm.record("r").pk, q=MARKER))

    line = json.loads(log.text)
    assert (response.status_code, line["user"]) == (500, firm.member("paralegal").user_id)
    assert line["route"].endswith("records/<int:record_id>/text/")
    assert any(fail.__name__ in frame for frame in line["errors"][0]["frames"])
    assert MARKER not in log.text + response.text + (STACK.home.logs / "postgres.log").read_text()


def test_no_link_password_or_librarys_message_reaches_the_log(firm, log):
    user = firm.member("paralegal").user

    Client().get(f"/join/{MARKER}/")
    Client().get("/", headers={"Host": f"{MARKER}.example"})
    sign_in(MARKER, MARKER)
    sign_in(user.username, MARKER)
    logging.getLogger("some.library").error(f"Could not read {MARKER}")
    logging.getLogger("metis_review.ours").error("Could not read: %s", OSError(MARKER))

    lines = [json.loads(line) for line in log.text.splitlines()]
    assert [x["account"] for x in lines if x.get("message") == "wrong password"] == [None, user.pk]
    assert len(lines) == 6
    assert MARKER not in log.text


def test_a_crash_outside_any_request_or_job_quotes_nothing():
    script = f"""
import django, logging, threading
from metis_review.logs import log_uncaught_errors
django.setup()
log_uncaught_errors()
logging.getLogger("_granian.utils").error("A download broke off: {MARKER}")
threading.Thread(target=int, args=["{MARKER}"]).start()
int("{MARKER}")
"""
    result = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, env=os.environ
    )

    assert len([json.loads(line) for line in result.stderr.splitlines()]) == 3
    assert MARKER not in result.stderr + result.stdout


def test_neither_redis_nor_mail_holds_a_records_words(
    committed, firm, settings, mailoutbox, monkeypatch
):
    settings.SITE_URL = "https://metis.firm.example"
    monkeypatch.setattr(figures, "MOST_ROWS_AT_ONCE", 0)  # so that figures are kept in Redis
    user = firm.member("paralegal").user
    type(user).objects.filter(pk=user.pk).update(email="paralegal@firm.example")
    firm.add_records({"id": "r", "title": MARKER, "text": f"The {MARKER} notice was delivered."})
    said = {"rationale": MARKER, "evidence": [{"quote": f"The {MARKER} notice"}]}
    firm.ask("r", **said)
    firm.add_outputs({"record": "r", "label": "contradicted"} | said, candidate="rival")
    firm.add_labels({"record": "r", "field": "written", "label": "supported"} | said)
    crawl(firm, "developer")
    firm.work()
    send_digests()

    with redis.Redis.from_url(STACK.home.redis_url) as server:
        server.config_set("rdbcompression", "no")
        stored = {key: server.dump(key) or b"" for key in server.scan_iter()}
    assert any(b"figures" in key for key in stored)
    assert not [key for key, value in stored.items() if MARKER.encode() in key + value]
    assert mailoutbox
    assert not [mail for mail in mailoutbox if MARKER in mail.subject + mail.body]
