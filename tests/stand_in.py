"""A stand-in for Anthropic's Messages API on loopback, to test through the real SDK."""

import json
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY_VARIABLE = "STAND_IN_API_KEY"


@dataclass
class Response:
    body: object
    status: int = 200
    headers: dict = field(default_factory=dict)


def message(content, stop_reason="end_turn", **usage):
    text = content if isinstance(content, str) else json.dumps(content)
    return Response(
        {
            "id": "msg_stand_in",
            "type": "message",
            "role": "assistant",
            "model": "stand-in",
            "content": [{"type": "text", "text": text}],
            "stop_reason": stop_reason,
            "usage": {"input_tokens": 1000, "output_tokens": 100} | usage,
        }
    )


def error(status, kind="api_error", **headers):
    body = {"type": "error", "error": {"type": kind, "message": "The stand-in says no."}}
    return Response(body, status, {"retry-after": "0"} | headers)


def task_of(request):
    return request["messages"][0]["content"][-1]["text"]


def agreeable(request):
    """Gives each field its first label, quoting the record's opening, and accepts every answer."""
    if "output_config" not in request:
        return message("Noted.")
    record = json.loads(request["messages"][0]["content"][0]["text"])["record"]
    instruction, *lines = task_of(request).split("\n")
    shown = {
        key: value for line in lines if line[0] == "{" for key, value in json.loads(line).items()
    }
    if "criteria" in shown:
        return message(
            {"ratings": [{"criterion": c, "verdict": "accept"} for c in shown["criteria"]]}
        )
    if "first" in shown:
        return message({"winner": "first", "reason": "It came first."})

    def entries(said):
        quotes = [record["text"][:40]]
        return [{"field": each["id"], "quotes": quotes} | said(each) for each in shown["fields"]]

    def answer(each):
        return {"label": next(iter(each.get("labels", [])), ""), "rationale": "It says so."}

    if "`findings`" in instruction:
        return message({"findings": entries(lambda _: {"ambiguous": False})})
    if "`reviews`" in instruction:
        return message({"reviews": entries(lambda _: {"challenge": False, "rule": "", "gap": ""})})
    return message({"answers": entries(answer)})


class StandIn(ThreadingHTTPServer):
    """`with StandIn(delay=1) as server:` serves the `script` in order, and then `respond`."""

    request_queue_size = 256

    def __init__(self, respond=agreeable, delay=0.0):
        super().__init__(("127.0.0.1", 0), Handler)
        self.respond = respond
        self.delay = delay
        self.script = []
        self.requests = []
        self.keys = set()
        self.in_flight = self.most_in_flight = 0
        self.lock = threading.Lock()

    @property
    def url(self):
        return f"http://127.0.0.1:{self.server_port}"

    def config(self, **settings):
        """For a candidate or a judge. Whatever opens it needs KEY_VARIABLE set, to any value."""
        return {
            "backend": "anthropic",
            "base_url": self.url,
            "api_key_env": KEY_VARIABLE,
        } | settings

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def serve(self, request, key):
        with self.lock:
            self.requests.append(request)
            self.keys.add(key)
            scripted = self.script.pop(0) if self.script else None
            self.in_flight += 1
            self.most_in_flight = max(self.most_in_flight, self.in_flight)
        time.sleep(self.delay)
        with self.lock:
            self.in_flight -= 1
        return scripted or self.respond(request)


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):  # a client that timed out, or was killed
            super().handle()

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        response = self.server.serve(request, self.headers["authorization"])
        body = json.dumps(response.body).encode()
        self.send_response(response.status)
        headers = {"content-type": "application/json", "content-length": len(body)}
        for name, value in (headers | response.headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
