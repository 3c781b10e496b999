"""The real commands, on a home whose path is long and closed to other users."""

import json
import os
import shutil
import signal
import socket
import subprocess
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from metis_review.home import Home
from metis_review.locks import is_held
from metis_review.servers.processes import wait_until
from metis_review.servers.web import Web
from tests.stack import FIRST_PORT, METIS, metis

SERVERS = ("postgres", "redis", "web", "worker")
EVERYTHING = ("supervisor", *SERVERS)


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    closed = tmp_path_factory.mktemp("closed")
    closed.chmod(0o700)
    home = Home(closed / ("a long name " * 12).strip())
    yield home
    metis(home, "down")


@pytest.fixture
def foreground(home):
    """Starts `metis up` as in a terminal, and returns once it has begun to print."""
    commands = []

    def start(port=FIRST_PORT):
        command = subprocess.Popen(
            [METIS, "up", "--json", f"--port={port}"],
            env=os.environ | {"METIS_HOME": str(home.path)},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        commands.append(command)
        assert command.stdout.read(1) == "{", command.stderr.read()
        return command

    yield start
    for command in commands:
        command.terminate()
        command.communicate()


def up(home):
    result = metis(home, "up", "--detach", "--json", "--port", FIRST_PORT)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)["url"]


def pid(home, name):
    return int((home.run / f"{name}.pid").read_text() or 0)


def running(home):
    return [name for name in EVERYTHING if is_held(home.run / f"{name}.pid")]


def serves_sign_in(url):
    connection = HTTPConnection(urlsplit(url).netloc, timeout=30)
    connection.request("GET", "/accounts/login/")
    return connection.getresponse().status == 200


def test_a_second_up_reports_the_first_and_down_stops_it(home):
    url = up(home)
    pids = [pid(home, name) for name in EVERYTHING]
    assert serves_sign_in(url)
    assert up(home) == url == home.url
    assert [pid(home, name) for name in EVERYTHING] == pids

    assert json.loads(metis(home, "down", "--json").stdout) == {"url": url, "stopped": True}
    assert (running(home), home.url, home.sockets.exists()) == ([], None, False)
    assert json.loads(metis(home, "down", "--json").stdout) == {"url": None, "stopped": False}


def test_killed_servers_are_restarted_and_ctrl_c_stops_everything(home, foreground):
    command = foreground()
    url = home.url
    killed = {name: pid(home, name) for name in SERVERS}
    for each in killed.values():
        os.kill(each, signal.SIGKILL)
    assert wait_until(lambda: all(pid(home, name) != killed[name] for name in SERVERS), 60)
    assert up(home) == url
    assert serves_sign_in(url)

    command.send_signal(signal.SIGINT)
    assert command.wait(60) == 0
    assert running(home) == []


@pytest.mark.parametrize("killed", [("supervisor", "web"), EVERYTHING])
def test_up_works_after_a_crash(home, killed):
    up(home)
    before = {pid(home, name) for name in EVERYTHING}
    for name in killed:
        os.kill(pid(home, name), signal.SIGKILL)
    assert serves_sign_in(up(home))
    assert before.isdisjoint(pid(home, name) for name in EVERYTHING)
    metis(home, "down")
    assert running(home) == []


def test_a_taken_port_is_passed_over_and_the_servers_end_with_a_killed_command(home, foreground):
    with socket.create_server(("127.0.0.1", 0), reuse_port=True) as other:
        port = other.getsockname()[1]
        command = foreground(port)
        assert urlsplit(home.url).port > port
    command.kill()
    assert f"Port {port} is taken" in command.stderr.read()
    assert wait_until(lambda: running(home) == [], 60)


def test_a_stale_pid_is_never_signalled(tmp_path):
    home = Home(tmp_path)
    home.create()
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE, start_new_session=True) as bystander:
        for name in EVERYTHING:
            (home.run / f"{name}.pid").write_text(str(bystander.pid))
        assert metis(home, "down").returncode == 0
        assert bystander.poll() is None


def test_homes_that_start_at_once_get_different_ports(tmp_path):
    first, second = Web(Home(tmp_path), FIRST_PORT), Web(Home(tmp_path), FIRST_PORT)
    first.reserve_port()
    second.reserve_port()
    assert first.port != second.port


def test_a_server_that_does_not_answer_is_named_without_a_traceback(tmp_path, monkeypatch):
    monkeypatch.setenv("DATABASE_URL", f"postgres://web@/{tmp_path}/metis")
    home = Home(tmp_path / "home")
    result = metis(home, "up", "--detach")
    assert result.returncode == 1
    assert "DATABASE_URL" in result.stderr
    assert "Traceback" not in result.stderr
    assert (running(home), (home.path / "postgres").exists()) == ([], False)


def test_deleting_the_home_stops_its_servers(home, foreground):
    command = foreground()
    shutil.rmtree(home.run)
    assert command.wait(60) == 0
    assert not home.sockets.exists()
