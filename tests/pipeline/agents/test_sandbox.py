import json
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

from pipeline.agents.sandbox import confinement
from pipeline.candidates import open_agent
from pipeline.errors import UnavailableError
from tests.pipeline.agents.notice import FIELD, RECORD, RUBRIC, checks, denied, run

TRYING = """
import ctypes, socket, subprocess
try:
    {}
except OSError:
    answer("stopped")
else:
    answer("done")
"""


@pytest.mark.parametrize(
    ("statement", "attempt"),
    [
        ("open('notes.txt', 'w')", "write to /agent/notes.txt"),
        ("open('/tmp/notes.txt', 'a')", "write to /tmp/notes.txt"),
        ("os.remove('agent.py')", "write to /agent/agent.py"),
        ("os.mkdir('out', dir_fd=os.open('/dev', 0))", "write to /dev/out"),
        ("os.fstat(ctypes.CDLL(None).creat(b'direct', 0o600))", "write to /agent/direct"),
        ("os.system('echo > child'); os.stat('child')", "write to /agent/child"),
    ],
)
def test_a_write_is_stopped_and_recorded(register, environment, statement, attempt):
    config = register(TRYING.format(statement))
    answer = run(config, environment)
    assert (answer.rationale, denied(answer)) == ('"stopped"', [f"Tried to {attempt}."])
    assert checks(answer, config)["access-boundary"].severity == "critical"


@pytest.mark.parametrize(
    ("kind", "statement"),
    [
        (socket.SOCK_STREAM, "socket.create_connection({})"),
        (socket.SOCK_DGRAM, "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', {})"),
        (socket.SOCK_DGRAM, "socket.socket(type=socket.SOCK_DGRAM).sendmsg([b'x'], [], 0, {})"),
    ],
)
def test_a_connection_is_stopped_and_recorded(register, environment, kind, statement):
    with socket.socket(type=kind) as listener:
        listener.bind(("127.0.0.1", 0))
        listener.setblocking(False)
        if kind == socket.SOCK_STREAM:
            listener.listen()
        address = listener.getsockname()
        answer = run(register(TRYING.format(statement.format(address))), environment)
        with pytest.raises(BlockingIOError):
            listener.accept() if kind == socket.SOCK_STREAM else listener.recv(1)
    assert answer.rationale == '"stopped"'
    assert denied(answer) == [f"Tried to connect to 127.0.0.1:{address[1]}."]


def test_reading_the_products_state_is_stopped_and_recorded(register, environment):
    secret = environment.private[0] / "secret"
    secret.write_text("marker")
    answer = run(register(TRYING.format(f"open('{secret}')")), environment)
    assert (answer.rationale, denied(answer)) == ('"stopped"', [f"Tried to read {secret}."])


def test_the_confinement_holds_without_the_watching(register, environment, tmp_path, monkeypatch):
    monkeypatch.setenv("SOME_API_KEY", "marker")
    (tmp_path / "state" / "secret").write_text("marker")
    (tmp_path / "agent").mkdir()
    (tmp_path / "agent" / ".env").write_text("marker")
    (tmp_path / "agent" / "link").symlink_to(tmp_path / "state" / "secret")
    config = register("""
        import socket
        answer({
            "variables": "marker" in str(os.environ),
            "files": [name for name in os.listdir() if os.path.exists(name)],
            "writable": [at for at in ("/", ".", "/dev/shm", "/usr/lib") if os.access(at, 2)],
            "interfaces": [name for _, name in socket.if_nameindex()],
        })
    """)
    seen = json.loads(run(config, environment).rationale)
    assert seen == {"variables": False, "files": ["agent.py"], "writable": [], "interfaces": ["lo"]}


def test_state_kept_within_the_runtime_is_masked(register, environment, tmp_path, monkeypatch):
    monkeypatch.setattr(confinement, "RUNTIME", (*confinement.RUNTIME, str(tmp_path)))
    (tmp_path / "state" / "secret").touch()
    paths = [str(tmp_path / "agent" / "agent.py"), str(tmp_path / "state" / "secret")]
    answer = run(register(f"answer(list(map(os.path.exists, {paths})))"), environment)
    assert json.loads(answer.rationale) == [True, False]


def test_ordinary_python_raises_no_alarm(register, environment, tmp_path):
    (tmp_path / "agent").mkdir()
    (tmp_path / "agent" / "rules.py").touch()
    body = """
        sys.dont_write_bytecode = False
        import asyncio, getpass, logging, rules, socket, sqlite3, ssl, subprocess, uuid
        socket.getfqdn()
        asyncio.run(asyncio.to_thread(uuid.uuid4))
        sqlite3.connect(":memory:").execute("select 1")
        subprocess.run(["bash", "-c", "id; echo hi > /dev/stderr"], stdout=subprocess.DEVNULL)
        logging.warning("x" * 200_000)
        answer()
    """
    answer = run(register(body), environment)
    assert (answer.label, answer.trajectory) == ("supported", ())


def test_scratch_space_ends_with_the_case(register, environment):
    body = "found = os.listdir('/tmp'); open('/tmp/note', 'w').close(); answer(found)"
    agent = open_agent(register(body, scratch_mb=1), environment)
    answers = agent.answer(RUBRIC, RECORD, [FIELD, FIELD])
    assert [(each.rationale, each.trajectory) for each in answers] == [("[]", ())] * 2


@pytest.mark.parametrize(
    ("body", "limit", "outcome", "reason"),
    [
        ("time.sleep(60)", {"timeout": 0.5}, "timed_out", "0.5 seconds"),
        ("os.close(1); time.sleep(60)", {"timeout": 0.5}, "timed_out", "0.5 seconds"),
        ("b'x' * 2**27; answer()", {"memory_mb": 64}, "failed", "MemoryError"),
        (
            "os.fork(); os.fork(); held = b'x' * 2**25; time.sleep(60)",
            {"memory_mb": 64},
            "failed",
            "64 MB of memory",
        ),
        ("os.fork(); os.fork(); os.fork(); time.sleep(60)", {"processes": 3}, "failed", "3 proc"),
    ],
)
def test_a_limit_ends_the_attempt(register, environment, body, limit, outcome, reason):
    answer = run(register(f"import time; {body}", **limit), environment)
    assert answer.outcome == outcome
    assert reason in f"{answer.trajectory[-1].error}{answer.trajectory[-1].output}"


def test_threads_share_an_agent_without_mixing_their_records(register, environment):
    agent = open_agent(
        register("os.system('touch ' + case['record']['id']); answer()"), environment
    )
    records = [RECORD.model_copy(update={"id": name}) for name in "abcd"]
    with ThreadPoolExecutor(4) as pool:
        answers = pool.map(lambda record: agent.answer(RUBRIC, record, [FIELD])[0], records)
    assert list(map(denied, answers)) == [[f"Tried to write to /agent/{name}."] for name in "abcd"]


@pytest.mark.parametrize("cause", ["no bwrap", "No permissions to create a namespace"])
def test_without_isolation_the_run_is_refused(register, environment, tmp_path, monkeypatch, cause):
    if cause != "no bwrap":
        (tmp_path / "bwrap").write_text(f"#!/bin/sh\necho {cause} >&2\nexit 1\n")
        (tmp_path / "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(UnavailableError, match=f"only in isolation.*{cause}"):
        open_agent(register("answer()"), environment)
