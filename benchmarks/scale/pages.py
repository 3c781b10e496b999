"""The pages that a person's links reach, with each choice of their filters."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import urlencode, urljoin, urlsplit

from bs4 import BeautifulSoup
from django.urls import Resolver404, resolve

from benchmarks import corpus
from benchmarks.scale.project import SLUG
from benchmarks.sides import clock

HOME = f"/p/{SLUG}/"
QUICK_SECONDS = 0.04
# Words that nearly every record has, that few have, and that none has.
TYPED = (corpus.WORDS[0], corpus.NEEDLE, "unheard")
MOST_CHOICES = 8
# Their choices only name a file to download, or other figures for the worker to count.
NOT_FILTERED = {"exports", "compare", "start_run", "start_judging"}


class Page(NamedTuple):
    address: str
    html: BeautifulSoup


def reached_by(client) -> dict[str, Page]:
    """One page of each route."""
    found, queue = {}, [HOME]
    for address in queue:
        name = route(address)
        if name and name not in found:
            with client.stream("GET", address) as reply:
                if reply.is_success and "html" in reply.headers["Content-Type"]:
                    html = BeautifulSoup(reply.read(), "lxml")
                    found[name] = Page(address, html)
                    links = html.select("a[href], [hx-get]")
                    queue += (urljoin(address, x.get("href") or x["hx-get"]) for x in links)
    return found


def timed(clients, reached) -> Iterator[tuple[str, float]]:
    """Each page for each person, and its filters for the first person who reached it."""
    tried = set(NOT_FILTERED)
    for person, found in reached.items():
        for name, page in found.items():
            yield name, seconds_to_get(clients[person], page.address)
            for address in () if name in tried else _filtered(page):
                yield f"{name}, filtered", seconds_to_get(clients[person], address)
            tried.add(name)


def seconds_to_get(client, address):
    """One request; or, if that was slow enough to matter, the median of three more."""

    def get():
        client.get(address).raise_for_status()

    first = clock.seconds(get)
    return first if first < QUICK_SECONDS else clock.median_seconds(get, times=3)


def route(address):
    with suppress(Resolver404):
        return resolve(urlsplit(address).path).url_name if address.startswith(HOME) else None


def _filtered(page: Page) -> Iterator[str]:
    """Its address with one filter set, for each filter and choice."""
    for form in page.html.select("main form:not([method=post], [hx-post], [action])"):
        for control in form.select("select[name], input[name]"):
            for value in _choices(control):
                query = urlencode(entered(form) | {control["name"]: value}, doseq=True)
                yield f"{urlsplit(page.address).path}?{query}"


def entered(form) -> dict[str, list[str]]:
    """What a browser would send if nothing were touched."""
    values = {}
    for control in form.select("input[name], select[name], textarea[name]"):
        if control.name == "select":
            first = [] if control.has_attr("multiple") else control.select("option")[:1]
            given = [option["value"] for option in control.select("[selected]") or first]
        elif control.get("type") in ("checkbox", "radio"):
            given = [control.get("value", "on")] * control.has_attr("checked")
        else:
            given = [control.get("value", control.text.strip())]
        values.setdefault(control["name"], []).extend(given)
    return values


def _choices(control):
    if control.name == "select":
        others = control.select("option:not([selected])")
        return [option["value"] for option in others if option["value"]][:MOST_CHOICES]
    if control.get("type") in ("checkbox", "radio"):
        return [control.get("value", "on")]
    return TYPED if control.get("type") in ("text", "search") else []
