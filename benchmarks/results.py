"""The pages about candidates, runs and judges at 1,000 cases, and at so many times that.

uv run python -m benchmarks.results [TIMES]
"""

import statistics
import sys
import time

import django

from benchmarks import corpus
from tests.stack import Stack

RECORDS, FIELDS = 50, 20


def make_project():
    """Two candidates, a judge and gold on every case. The newer candidate's answers were run."""
    from metis_review.runs.actions.running import start_run
    from metis_review.runs.execution import execute
    from metis_review.work.models import OwedWork
    from tests.firm import Firm
    from tests.machines import add_candidate

    firm = Firm(corpus.rubric(FIELDS))
    firm.add_records(*corpus.records(RECORDS))
    firm.add_outputs(*corpus.cases(RECORDS, FIELDS, label="insufficient"), candidate="old")
    replies = {f"f{n}": {"classify": {"label": "supported"}} for n in range(FIELDS)}
    agent = add_candidate(firm, {"backend": "recorded", "critic": "off", "replies": {"*": replies}})
    run = execute(firm.operator, start_run(firm.operator, agent).pk)
    firm.add_ratings(*corpus.ratings(RECORDS, FIELDS))
    firm.add_labels(*corpus.cases(RECORDS, FIELDS, label="supported"))
    OwedWork.objects.all().delete()
    return firm, run


def measure(firm, run, label):
    pages = {
        "newest version": firm.url("newest"),
        "compare": firm.url("compare", list="fixed"),
        "compare, with a cluster": firm.url("compare", cluster="r1,r2,r3"),
        "judges": firm.url("judges"),
        "candidate": firm.url("candidate", run.candidate_id),
        "candidates": firm.url("candidates"),
        "run": firm.url("run", run.pk),
        "run, failed only": firm.url("run", run.pk, outcome="failed"),
        "run, critical only": firm.url("run", run.pk, critical="on"),
        "run, one record": firm.url("run", run.pk, record="r7"),
        "replay": firm.url("replay", run.attempts.earliest("id").pk),
        "cost of a run": firm.url("start_run"),
        "cost of a judge's run": firm.url("start_judging"),
    }
    client = firm.client("developer")
    for name, url in pages.items():
        first = _timed(lambda url=url: client.get(url))
        counting = _timed(firm.work)
        assert "is counting" not in client.get(url).text
        usual = statistics.median(_timed(lambda url=url: client.get(url)) for _ in range(3))
        figures = f"first {first * 1000:6.0f} ms, then {usual * 1000:6.0f} ms"
        print(f"{label:>9}  {name:24} {figures}; worker {counting:5.1f} s", flush=True)


def _timed(work):
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


if __name__ == "__main__":
    times = int(sys.argv[1]) if sys.argv[1:] else 1000
    stack = Stack()
    django.setup()
    try:
        from django.test.utils import setup_test_environment

        from benchmarks import growth

        setup_test_environment()
        stack.start_databases()
        project = make_project()
        growth.vacuum()
        measure(*project, "1,000")
        growth.multiply(project[0].slug, times)
        measure(*project, f"{times * 1000:,}")
    finally:
        stack.remove()
