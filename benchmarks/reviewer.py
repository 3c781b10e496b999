"""A person at the review screen, sending what htmx would send."""

import html
import re

import httpx2

from benchmarks.projects import PASSWORD

FORM = re.compile(r'<form id="panel".*?action="([^"]+)".*?name="record" value="(\d+)"', re.DOTALL)


def signed_in(url, name):
    client = httpx2.Client(base_url=url, timeout=600, trust_env=False)
    client.get("/accounts/login/").raise_for_status()
    token = client.cookies["csrftoken"]
    form = {"login": name, "password": PASSWORD, "csrfmiddlewaretoken": token}
    if client.post("/accounts/login/", data=form).status_code != 302:
        raise RuntimeError(f"{name} could not sign in.")
    client.headers["X-CSRFToken"] = client.cookies["csrftoken"]
    return client


class Reviewer:
    def __init__(self, client, slug):
        self.client = client
        self.screen = client.get(f"/p/{slug}/review/").raise_for_status().text

    def cycle(self, answer="supported"):
        """Lock, reveal, finish, next blind screen. A record's locks all precede its reveals."""
        self._send(answer)
        self._send(answer)

    def _send(self, answer):
        if 'id="panel"' not in self.screen or 'role="alert">' in self.screen:
            raise RuntimeError(f"This is no question, or one with an error: {self.screen[-1500:]}")
        address, record = FORM.search(self.screen).groups()
        form = {"answer": answer, "span": "10-40", "record": record, "seconds": 1}
        reply = self.client.post(html.unescape(address), data=form, headers={"HX-Request": "true"})
        self.screen = reply.raise_for_status().text
