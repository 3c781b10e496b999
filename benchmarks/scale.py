"""Every page that a link leads to, the API's reads and the commands, as one project grows.

uv run python -m benchmarks.scale [CASES ...]

It starts with 100 records of 10 fields, two candidates, a judge and 200 answered questions.
"""

import html
import re
import subprocess
import sys
from contextlib import suppress

import django
from django.urls import Resolver404, resolve

from benchmarks import corpus, growth, projects
from benchmarks.installation import METIS, temporary_installation
from benchmarks.reviewer import Reviewer, signed_in
from benchmarks.sides import clock
from metis_review.home import Home
from tests.crawl import LINK

RECORDS, FIELDS, ANSWERED = 100, 10, 200
SIZES = (1000, 100_000, 1_000_000)
SLOWEST_PAGE_MS = 300
TEAM = {
    "attorney": ["attorney"],
    "developer": ["developer"],
    "overseer": ["admin", "custodian", "auditor"],
}
COMMANDS = ("status", "escalations", "release check --candidate agent")


def make_project(metis, url):
    projects.with_open_questions("p", RECORDS, FIELDS)
    older = corpus.cases(RECORDS, FIELDS, label="insufficient")
    projects.load("p", "outputs", older, "--candidate", "other")
    for name, roles in (TEAM | {"first": ["paralegal"]}).items():
        projects.add_user("p", name, *roles)
    metis("wait", "--project", "p")
    reviewer = Reviewer(signed_in(url, "first"), "p")
    for _ in range(ANSWERED):
        reviewer.cycle()


def pages(client):
    """One address for each route that this person's links reach."""
    found, queue = {}, ["/p/p/"]
    for address in queue:
        with suppress(Resolver404):
            name = resolve(address.partition("?")[0]).url_name
            if name not in found and address.startswith("/p/p/"):
                with client.stream("GET", address) as reply:
                    if reply.is_success and "html" in reply.headers["Content-Type"]:
                        found[name] = address
                        queue += map(html.unescape, LINK.findall(reply.read().decode()))
    return found


def api_reads(client):
    form = {"name": "Benchmark", "days": 30}
    form["scopes"] = ["read_records", "read_results", "read_decisions"]
    token = re.search(r"metis_[\w-]{40,}", client.post("/p/p/tokens/new/", data=form).text)[0]
    client.headers["Authorization"] = f"Bearer {token}"
    paths = client.get("/api/v1/openapi.json").raise_for_status().json()["paths"]
    addresses = (path for path in paths if "get" in paths[path])
    plain = (each for each in addresses if "{" not in each and "exports" not in each)
    return {
        f"API {each.removeprefix('/api/v1/')}": each
        for each in plain
        if client.get(each).is_success
    }


def measure(url, size):
    taken = {}
    for role in TEAM:
        client = signed_in(url, role)
        addresses = pages(client) | (api_reads(client) if role == "developer" else {})
        for name, address in addresses.items():
            ms = 1000 * clock.median_seconds(lambda a=address, c=client: c.get(a), times=3)
            taken[name] = max(ms, taken.get(name, 0))
    for command in COMMANDS:
        line = [METIS, *command.split(), "--project", "p", "--json"]
        taken[f"metis {command}"] = 1000 * clock.seconds(
            lambda line=line: subprocess.run(line, capture_output=True)
        )
    projects.add_user("p", f"paralegal-{size}", "paralegal")
    taken["the cycle"] = clock.cycle_ms(Reviewer(signed_in(url, f"paralegal-{size}"), "p").cycle)
    return taken


def main(sizes):
    taken, cases = {}, RECORDS * FIELDS
    with temporary_installation() as metis:
        django.setup()
        url = Home.current().url
        make_project(metis, url)
        for size in sizes:
            growth.multiply("p", size // cases)
            metis("wait", "--project", "p")
            taken[size], cases = measure(url, size), size
    names = sorted(taken[sizes[-1]], key=taken[sizes[-1]].get, reverse=True)
    print(f"| ms | {' | '.join(f'{size:,} cases' for size in sizes)} |")
    for name in names:
        print(f"| {name} | {' | '.join(f'{taken[size].get(name, 0):,.0f}' for size in sizes)} |")
    timed = (ms for each in taken.values() for name, ms in each.items() if "metis " not in name)
    return 0 if max(timed) <= SLOWEST_PAGE_MS else 1


if __name__ == "__main__":
    sys.exit(main([int(size) for size in sys.argv[1:]] or SIZES))
