import textwrap
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from pipeline.candidates import parse_config
from pipeline.environment import Environment

PRELUDE = """\
import json, os, sys

def say(**message):
    print(json.dumps(message), flush=True)

def tool(name, given=None):
    say(type="tool", name=name, input=given)
    return json.loads(sys.stdin.readline())

def answer(found="", label="supported"):
    say(type="answer", label=label, rationale=json.dumps(found))

case = json.loads(sys.stdin.readline())
"""


@pytest.fixture
def environment(tmp_path):
    for name in ("cache", "state"):
        (tmp_path / name).mkdir()
    return Environment(models=tmp_path / "cache" / "models", private=(tmp_path / "state",))


@pytest.fixture
def register(tmp_path):
    """The config of a Python agent with this body."""

    def register(body, prelude=PRELUDE, **settings):
        folder = tmp_path / "agent"
        folder.mkdir(exist_ok=True)
        (folder / "agent.py").write_text(prelude + textwrap.dedent(body))
        usual = {"backend": "command", "command": ["python3", "agent.py"], "files": str(folder)}
        return parse_config(usual | settings)

    return register


@pytest.fixture
def serve():
    """Starts a loopback server that replies through `respond(handler)` and keeps its requests."""
    servers = []

    def serve(respond):
        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = self.rfile.read(int(self.headers["Content-Length"]))
                server.requests.append((self.headers, body))
                respond(self)

            def reply(self, body, status=200, **headers):
                self.send_response(status)
                for name, value in ({"Content-Length": len(body)} | headers).items():
                    self.send_header(name, str(value))
                self.end_headers()
                self.wfile.write(body)

        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        server.requests, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        servers.append(server)
        return server

    yield serve
    for server in servers:
        server.shutdown()
        server.server_close()
