"""Downloads of 10,000 answered items over HTTP, and the memory that a million rows take.

uv run python -m benchmarks.exports [ROWS]
"""

import os
import statistics
import sys
import time

from benchmarks import corpus, growth, projects
from benchmarks.installation import metis, temporary_installation
from benchmarks.reviewer import Reviewer, signed_in
from benchmarks.usage import usage_of
from metis_review.home import Home

ANSWERED, ANSWERED_HERE, IMPORTED_HERE = 10_000, 50, 1000
FORMATS = ("jsonl", "csv", "xlsx")


def answered_items():
    """Some are answered at the review screen, and then copied."""
    projects.with_open_questions("answered", ANSWERED_HERE)
    projects.add_user("answered", "paralegal", "paralegal")
    projects.add_user("answered", "developer", "developer")
    reviewer = Reviewer(signed_in(Home.current().url, "paralegal"), "answered")
    for _ in range(ANSWERED_HERE):
        reviewer.cycle()
    metis("wait", "--project", "answered")
    decided = metis("status", "--project", "answered")[0]["decisions"]
    growth.multiply("answered", -(-ANSWERED // decided))
    with growth.superuser() as database:  # so that each copy names a judgment of its own
        database.execute("SET session_replication_role = replica")
        database.execute("UPDATE decisions_decision SET judgment_ids = ARRAY[decided_by_id]")
    growth.vacuum()


def downloads():
    client = signed_in(Home.current().url, "developer")
    for kind in ("gold", "decisions", "outputs", "records"):
        for form in FORMATS:
            seconds = []
            for _ in range(5):
                began = time.perf_counter()
                reply = client.get("/p/answered/exports/", params={"kind": kind, "format": form})
                seconds.append(time.perf_counter() - began)
            reply.raise_for_status()
            if form == "jsonl":
                rows = reply.content.count(b"\n")
            median = statistics.median(seconds)
            print(f"{rows:,} {kind}, {form}: median {median:.2f} s, least {min(seconds):.2f} s")


def memory(rows):
    projects.create("large")
    short = ({"id": f"r{n}", "text": f"Item {n}."} for n in range(IMPORTED_HERE))
    projects.load("large", "records", short)
    labels = corpus.cases(IMPORTED_HERE, label="supported", evidence=[{"quote": "Item"}])
    projects.load("large", "labels", labels, "--made-by", "people", "--source", "Made up")
    metis("wait", "--project", "large")
    export_gold(IMPORTED_HERE, "jsonl")
    growth.multiply("large", rows // IMPORTED_HERE)
    for form in FORMATS:
        export_gold(rows, form)


def export_gold(rows, form):
    file = projects.scratch(f"gold.{form}")
    used = usage_of("export", "gold", "--project", "large", "--output", file)
    if form == "jsonl":
        with file.open("rb") as lines:
            assert sum(1 for _ in lines) == rows
    spent = f"{used.seconds:.1f} s ({used.processor:.1f} s of processor)"
    print(f"{rows:,} gold, {form}: {spent}, {used.megabytes:.0f} MB at most")


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "metis_review.settings"
    with temporary_installation():
        answered_items()
        downloads()
        if rows := int(sys.argv[1]) if sys.argv[1:] else 1_000_000:
            memory(rows)
