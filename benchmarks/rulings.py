"""Whole pages of search, gold and snapshots, over HTTP from the real web server.

    uv run python -m benchmarks.rulings [CASES]

10,000 records of 2 KB go through the real import and the real worker. With CASES, a second project
gets that many short records, each with a gold label, copied in by SQL.
"""

import random
import statistics
import sys
import time
from http.client import HTTPConnection
from urllib.parse import urlsplit

import django
from django.db import connections

from tests.stack import Stack

WORDS = [
    first + middle + last
    for first in ("ka", "lo", "mi", "ren", "su", "tor", "ve", "bal")
    for middle in "dfglmnprst"
    for last in ("a", "en", "ish", "o", "um", "y")
]
SEEDS = 1000
SEARCHES = {
    "no search": {},
    "a word in every record": {"q": "item"},
    "a word in one record of 100": {"q": "heliotrope"},
    "a word in no record": {"q": "marigold"},
    "two words": {"q": "kada lofum"},
    "a phrase in one record of 100": {"q": '"heliotrope item"'},
    "a phrase of common words in no record": {"q": '"item item"'},
}


def filled(count, length):
    from tests.firm import Firm

    firm, chance = Firm(), random.Random(0)
    texts = (
        f"{'' if n % 100 else 'Heliotrope '}item {' '.join(chance.choices(WORDS, k=400))}"[:length]
        for n in range(count)
    )
    firm.add_records(*({"id": f"r{n}", "text": text} for n, text in enumerate(texts)))
    began = time.perf_counter()
    firm.wait()
    print(f"{count:,} records of {length} B indexed in {time.perf_counter() - began:.1f} s")
    return firm


def copy_rows(model, copies, firm, **changed):
    names = [field.column for field in model._meta.concrete_fields]
    changed = {"id": f"id + n * {SEEDS}"} | changed
    with connections["owner"].cursor() as cursor:
        cursor.execute("SET session_replication_role = replica")  # no triggers
        cursor.execute(
            f"INSERT INTO {model._meta.db_table} ({', '.join(names)}) "
            f"SELECT {', '.join(changed.get(name, name) for name in names)} "
            f"FROM generate_series(1, {copies}) AS n, {model._meta.db_table} "
            f"WHERE project_id = {firm.project.pk} ORDER BY 1"
        )


def multiplied(cases):
    from metis_review.gold.models import GoldVersion
    from metis_review.records.models import Record
    from metis_review.search.keys import SHELF_SIZE, shelf_key
    from metis_review.search.models import RecordEntry

    firm, copies = filled(SEEDS, 60), cases // SEEDS - 1
    firm.add_labels(*({"record": f"r{n}", "label": "supported"} for n in range(SEEDS)))
    firm.wait()
    shelf = f"{shelf_key(firm.project.pk, 0)} - (id + n * {SEEDS}) / {SHELF_SIZE}"
    copy_rows(Record, copies, firm, key="key || '-' || n")
    copy_rows(RecordEntry, copies, firm, keys=f"trim_array(keys, 1) || ({shelf})")
    copy_rows(GoldVersion, copies, firm, record_id=f"record_id + n * {SEEDS}")
    return firm


def time_pages(stack, firm, pages):
    with connections["owner"].cursor() as cursor:
        cursor.execute("VACUUM ANALYZE")
    cookie = {"Cookie": firm.client("attorney").cookies.output(attrs=[], header="").strip()}
    server = HTTPConnection(urlsplit(stack.url).netloc)
    for name, url in pages.items():
        seconds = []
        for _ in range(21):
            began = time.perf_counter()
            server.request("GET", url, headers=cookie)
            response = server.getresponse()
            response.read()
            seconds.append(time.perf_counter() - began)
            assert response.status == 200, url
        median, best = statistics.median(seconds) * 1000, min(seconds) * 1000
        print(f"  {name:40} median {median:6.1f} ms, best {best:6.1f} ms", flush=True)


def searches(firm):
    return {name: firm.url("records", **query) for name, query in SEARCHES.items()}


def measure(stack, cases=0):
    from metis_review.gold.actions.freezing import take_snapshot

    firm = filled(10_000, 2048)
    time_pages(stack, firm, searches(firm))
    if cases:
        firm = multiplied(cases)
        print(f"{cases:,} records and gold labels")
        gold = {
            "gold": firm.url("gold"),
            "gold with earlier versions": firm.url("gold", kind="revised"),
            "gold with an answer that none has": firm.url("gold", answer="contradicted"),
        }
        time_pages(stack, firm, searches(firm) | gold)
        began = time.perf_counter()
        take_snapshot(firm.operator, "All")
        print(f"snapshot taken in {(time.perf_counter() - began) * 1000:.0f} ms")
        firm.wait()
        print(f"and counted in {time.perf_counter() - began:.0f} s")
        snapshots = {
            "snapshots": firm.url("snapshots"),
            "a snapshot": firm.url("snapshot", 1),
            "its labels": firm.url("gold", snapshot=1),
        }
        time_pages(stack, firm, snapshots)


if __name__ == "__main__":
    stack = Stack()
    django.setup()
    try:
        stack.start_everything()
        measure(stack, *map(int, sys.argv[1:]))
    finally:
        stack.remove()
