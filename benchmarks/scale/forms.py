"""Forms, sent as a browser would send them from the pages that hold them."""

import time
from collections.abc import Iterator
from typing import NamedTuple

from bs4 import BeautifulSoup

from benchmarks.scale import pages

WHY = "For the benchmark."


class Submission(NamedTuple):
    person: str
    page: str
    typed: dict[str, object]
    route: str = ""  # where it is sent, if not to its own page
    undo: str = ""  # where a form on the page that follows is then sent


def timed(clients, reached, turn) -> Iterator[tuple[str, float]]:
    """Without the page that a form leads to."""
    for each in _submissions(turn):
        client, route = clients[each.person], each.route or each.page
        page = client.get(reached[each.person][each.page].address)
        seconds, page = _send(client, page, route, each.typed)
        yield route, seconds
        if each.undo:
            yield each.undo, _send(client, page, each.undo, {"reason": WHY})[0]


def _submissions(turn) -> list[Submission]:
    """What must differ from the time before is made from the turn, which counts the sizes."""
    rule = {"name": "silence", "text": "Silence is no denial.", "words": "heliotrope"}
    case = {"text": f"Item {turn}.", "note": WHY, "questions": "f0"}
    incident = {"record": f"r{turn}", "field": "f0", "candidate": "agent", "description": WHY}
    return [
        Submission("attorney", "drawn", {"answer": "supported", "span": "10-40"}, "label_lock"),
        Submission("attorney", "snapshots", {"name": WHY}),
        Submission("attorney", "label", {"reason": WHY}, "ask"),
        Submission("attorney", "boundary", rule),
        Submission("attorney", "write_test_case", case),
        Submission("attorney", "report_incident", incident),
        Submission("attorney", "edit_plan", {"margin": 10 + turn}),
        Submission("developer", "matter", {"others": "r2", "name": f"tie {turn}"}),
        Submission("developer", "start_run", {"candidate": "recorded"}, undo="cancel_run"),
        Submission("overseer", "policy", {"days_to_answer": 7 + turn, "reason": WHY}),
        Submission("overseer", "authority", {}),
        Submission("overseer", "invite", {"invitee": f"new-{turn}", "roles": "paralegal"}),
        Submission("overseer", "member", {"weekly_minutes": 180 + turn}),
        Submission("overseer", "custody", {"matters": 1, "attestation": WHY}),
        Submission("overseer", "walls", {"matter": "r3", "reason": WHY}, undo="lift_wall"),
    ]


def _send(client, page, route, typed):
    """How long it took, and the page that follows."""
    forms = BeautifulSoup(page.content, "lxml").select("form[method=post], form[hx-post]")
    addresses = {form: form.get("action") or form.get("hx-post") or page.url.path for form in forms}
    form = next(form for form, address in addresses.items() if pages.route(address) == route)
    values = pages.entered(form) | typed
    if route == "authority":  # to see the effect of taking one right away
        values["outright"].remove("attorney:adjudicate")
    if route == "walls":
        values["member"] = form.find("option", string="attorney")["value"]
    began = time.perf_counter()
    reply = client.post(addresses[form], data=values)
    seconds = time.perf_counter() - began
    if reply.is_redirect:
        reply = client.get(reply.headers["Location"])
    errors = BeautifulSoup(reply.raise_for_status().content, "lxml").select(".errorlist, .error")
    if said := " ".join(error.text.strip() for error in errors).strip():
        raise RuntimeError(f"The form “{route}” was refused: {said}")
    return seconds, reply
