"""Whole pages of search, gold and snapshots, over HTTP from the real web server.

    uv run python -m benchmarks.rulings [CASES]

By default, 10,000 records of 2 KB go through the real import and the real worker. With CASES, 1,000
short records, each with a gold label, are copied in SQL until there are that many.
"""

import os
import statistics
import sys
import time

from benchmarks import corpus, growth, projects
from benchmarks.installation import temporary_installation
from benchmarks.reviewer import signed_in
from metis_review.home import Home

SLUG = "rulings"
SEEDS = 1000
SHORT = 80  # characters
SEARCHES = {
    "no search": "records/",
    "a word in every record": "records/?q=item",
    "a word in one record of 100": f"records/?q={corpus.NEEDLE}",
    "a word in no record": "records/?q=marigold",
    "two words": f"records/?q={corpus.WORDS[0]}+{corpus.WORDS[-1]}",
    "a rare phrase": 'records/?q="item 900"',
    "a phrase of common words in no record": 'records/?q="item item"',
}
GOLD = {
    "gold": "gold/",
    "gold with earlier versions": "gold/?kind=revised",
    "gold with an answer that none has": "gold/?answer=contradicted",
}
SNAPSHOTS = {
    "snapshots": "snapshots/",
    "a snapshot": "snapshots/1/",
    "its labels": "gold/?snapshot=1",
}


def time_pages(client, pages):
    for name, address in pages.items():
        replies = [client.get(f"/p/{SLUG}/{address}").raise_for_status() for _ in range(21)]
        times = [reply.elapsed.total_seconds() * 1000 for reply in replies]
        print(f"{name:40} median {statistics.median(times):6.1f} ms, best {min(times):6.1f} ms")


def timed(what, work, *arguments, **options):
    began = time.perf_counter()
    work(*arguments, **options)
    print(f"{what}: {time.perf_counter() - began:.2f} s")


def multiply(times):
    os.environ["DJANGO_SETTINGS_MODULE"] = "metis_review.settings"
    growth.multiply(SLUG, times)
    from metis_review.search.keys import SHELF_SIZE, shelf_key

    with growth.superuser() as database:
        database.execute(
            "INSERT INTO search_recordentry (id, project_id, keys) SELECT id + n * %(seeds)s, 1, "
            "trim_array(keys, 1) || (%(base)s::bigint - (id + n * %(seeds)s) / %(shelf)s) "
            "FROM generate_series(1, %(times)s::bigint - 1) AS n, search_recordentry ORDER BY 1",
            {"seeds": SEEDS, "base": shelf_key(1, 0), "shelf": SHELF_SIZE, "times": times},
        )


def measure(metis, cases=0):
    wait = ("wait", "--project", SLUG)
    projects.create(SLUG)
    projects.add_user(SLUG, "attorney", "attorney")
    client = signed_in(Home.current().url, "attorney")
    if cases:
        short = (each | {"text": each["text"][:SHORT]} for each in corpus.records(SEEDS))
        projects.load(SLUG, "records", short)
        labels = corpus.cases(SEEDS, label="supported")
        projects.load(SLUG, "labels", labels, "--made-by", "people", "--source", "A benchmark")
        metis(*wait)
        multiply(cases // SEEDS)
    else:
        projects.load(SLUG, "records", corpus.records(10_000))
        timed("indexing, after the import", metis, *wait)
    growth.vacuum()
    time_pages(client, SEARCHES)
    if cases:
        time_pages(client, GOLD)
        timed("taking a snapshot", client.post, f"/p/{SLUG}/snapshots/", data={"name": "All"})
        client.get(f"/p/{SLUG}/snapshots/1/")
        timed("counting its scores", metis, *wait)
        time_pages(client, SNAPSHOTS)


if __name__ == "__main__":
    with temporary_installation() as command:
        measure(command, *map(int, sys.argv[1:]))
