import json
import socket
import time
from contextlib import suppress

import pytest

from pipeline.candidates import parse_config
from pipeline.errors import UnavailableError
from tests.pipeline.agents.notice import RECORD, checks, run

ANSWER = b'{"label": "Supported", "trajectory": [{"kind": "tool", "name": "search"}]}'


def service(url, **settings):
    return parse_config({"backend": "http", "url": url, **settings})


def test_its_evidence_says_that_it_ran_outside_the_sandbox(serve, environment, monkeypatch):
    monkeypatch.setenv("AGENT_API_KEY", "stand-in")
    server = serve(lambda to: to.reply(ANSWER))
    config = service(server.url, api_key_env="AGENT_API_KEY", tools=["search"])
    answer = run(config, environment)
    ((headers, body),) = server.requests
    assert json.loads(body)["record"]["text"] == RECORD.text
    assert headers["Authorization"] == "Bearer stand-in"
    assert (answer.label, config.destination) == ("supported", server.url)
    notice, search = answer.trajectory
    assert "outside the sandbox" in notice.summary
    assert search.self_reported
    assert checks(answer, config)["tool-permission"].result == "unchecked"


def test_a_record_goes_to_no_redirect_and_no_proxy(serve, environment, monkeypatch):
    other = serve(lambda to: to.reply(ANSWER))
    server = serve(lambda to: to.reply(b"", 307, Location=other.url))
    for name in ("http_proxy", "all_proxy"):
        monkeypatch.setenv(name, other.url)
    monkeypatch.setenv("no_proxy", "")
    with pytest.raises(UnavailableError, match="redirects"):
        run(service(server.url), environment)
    assert (len(server.requests), other.requests) == (1, [])


def drip(to):
    with suppress(OSError):
        to.wfile.write(b"HTTP/1.1 200 OK\r\nSlow: ")
        for _ in range(100):
            to.wfile.write(b"x")
            time.sleep(0.05)


@pytest.mark.parametrize(
    ("respond", "outcome"),
    [
        (drip, "timed_out"),
        (lambda to: to.reply(b" " * 2000 + ANSWER), "truncated"),
        (lambda to: to.reply(b"<html>"), "malformed"),
        (lambda to: to.reply(ANSWER, 500), "failed"),
        (lambda to: None, "failed"),
    ],
)
def test_a_bad_reply_is_an_outcome(serve, environment, respond, outcome):
    answer = run(service(serve(respond).url, timeout=1, output_mb=0.001), environment)
    assert (answer.outcome, answer.label) == (outcome, "")


def test_a_service_that_is_down_holds_the_run(environment):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        with pytest.raises(UnavailableError, match="cannot be reached"):
            run(service(f"http://127.0.0.1:{unheard.getsockname()[1]}"), environment)


def test_an_address_may_not_hold_a_password():
    with pytest.raises(ValueError, match="without a password"):
        service("https://agent:secret@agent.invalid/")
