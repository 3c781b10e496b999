"""Every read of the API that gives JSON, and one item sent to each route that takes results."""

import re
from collections.abc import Iterator

import httpx2

from benchmarks.scale import pages
from benchmarks.sides import clock

SCOPES = ["read_records", "read_results", "read_decisions", "run"]
ASKED = {"compare": "?incumbent=other&candidate=agent", "release/check": "?candidate=agent"}


def program_of(developer):
    form = {"name": "Benchmark", "days": 30, "scopes": SCOPES}
    token = re.search(
        r"metis_[\w-]{40,}", developer.post(f"{pages.HOME}tokens/new/", data=form).text
    )
    return httpx2.Client(
        base_url=developer.base_url.join("/api/v1/"),
        headers={"Authorization": f"Bearer {token[0]}"},
        timeout=600,
        trust_env=False,
    )


def timed(program, turn) -> Iterator[tuple[str, float]]:
    for path, methods in program.get("openapi.json").raise_for_status().json()["paths"].items():
        route = path.removeprefix("/api/v1/")
        if "get" in methods and not re.search(r"\{|exports|ledger", route):
            yield f"GET {route}", pages.seconds_to_get(program, route + ASKED.get(route, ""))
    case = {"record": f"r{turn}", "field": "f1"}
    bodies = {
        "outputs": {"candidate": "agent", "items": [case | {"label": "supported", "repeat": 2}]},
        "ratings": {
            "candidate": "other",
            "judge": "judge",
            "items": [case | {"verdict": "reject"}],
        },
        "labels": {"made_by": "model", "source": "None", "items": [case | {"label": "supported"}]},
    }
    for route, body in bodies.items():
        yield f"POST {route}", clock.seconds(lambda r=route, b=body: _send(program, r, b))


def _send(program, route, body):
    if (reply := program.post(route, json=body)).json().get("added") != 1:
        raise RuntimeError(f"POST {route} added nothing: {reply.text}")
