"""Metis Review as `metis up` starts it, with its worker running."""

import json
import os
import re

from more_itertools import chunked

from benchmarks import corpus, exports, growth, projects
from benchmarks.installation import metis, temporary_installation
from benchmarks.reviewer import Reviewer, signed_in
from benchmarks.sides import clock
from metis_review.home import Home

PEOPLE = [f"paralegal-{n}" for n in range(8)]
RECORDS_A_CALL = 4000


def measure():
    os.environ["METIS_WEB_PROCESSES"] = "2"  # as many as theirs
    with temporary_installation():
        url = Home.current().url
        projects.with_open_questions("small", 10_000)
        for name in PEOPLE:
            projects.add_user("small", name, "paralegal")
        clients = [signed_in(url, name) for name in PEOPLE]
        growth.vacuum()
        client = clients[0]

        cycle = Reviewer(client, "small").cycle
        yield from _each_settled("small", clock.cycle_rounds("cycle_10000", cycle))
        crowd = [Reviewer(each, "small").cycle for each in clients]
        yield from _each_settled("small", clock.crowd_rounds("eight", crowd))
        search = _get(client, "/p/small/records/", corpus.NEEDLE.capitalize(), q=corpus.NEEDLE)
        yield "search", 1000 * clock.median_seconds(search, times=20)
        yield "memory", clock.memory_mib(int((Home.current().run / "web.pid").read_text()))
        screen = clock.first_screen(client, "/p/small/review/")
        yield from zip(("first_screen", "first_screen_kb"), screen, strict=True)

        yield from clock.export_rounds("export", _export(url))
        rate = _import(url)
        indexing = clock.seconds(lambda: metis("wait", "--project", "imported"))
        yield "import", rate

        projects.with_open_questions("large", 1000)
        growth.multiply("large", 100)
        metis("wait", "--project", "large")
        projects.add_user("large", "newcomer", "paralegal")
        cycle = Reviewer(signed_in(url, "newcomer"), "large").cycle
        yield from _each_settled("large", clock.cycle_rounds("cycle_100000", cycle))
        yield "indexing", indexing


def _each_settled(slug, rounds):
    """Our worker must not catch up during the other product's round."""
    for figure in rounds:
        metis("wait", "--project", slug)
        yield figure


def _get(client, path, expected, times=1, **params):
    def get():
        if client.get(path, params=params).content.count(expected.encode()) < times:
            raise RuntimeError(f"{path} did not give “{expected}” {times} times.")

    return get


def _export(url):
    """Theirs is one file of texts with their answers, so ours is the records and the decisions."""
    exports.answered_items()
    metis("wait", "--project", "answered")
    client = signed_in(url, "developer")
    downloads = [
        _get(client, "/p/answered/exports/", "\n", 10_000, kind=kind, format="jsonl")
        for kind in ("records", "decisions")
    ]
    return lambda: [download() for download in downloads]


def _import(url):
    projects.create("imported")
    projects.add_user("imported", "importer", "developer")
    client = signed_in(url, "importer")
    form = {"name": "Benchmark", "scopes": "import_records", "days": 30}
    token = re.search(r"metis_[\w-]{40,}", client.post("/p/imported/tokens/new/", data=form).text)
    headers = {"Authorization": f"Bearer {token[0]}", "Content-Type": "application/json"}
    total = 0

    for items in chunked(corpus.records(100_000), RECORDS_A_CALL):
        body = json.dumps({"items": items})
        reply = client.post("/api/v1/records", content=body, headers=headers)
        if reply.raise_for_status().json()["added"] != len(items):
            raise RuntimeError("The import lost records.")
        total += reply.elapsed.total_seconds()
    return 100_000 / total
