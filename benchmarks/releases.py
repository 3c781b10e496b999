"""The pages and jobs of a release and an audit, on a project of a given size.

uv run python -m benchmarks.releases [PRODUCTION_RECORDS]
"""

import sys
import time
from contextlib import contextmanager

import django

from tests.stack import Stack


@contextmanager
def timed(what):
    started = time.perf_counter()
    yield
    print(f"{what:32}{(time.perf_counter() - started) * 1000:>10,.0f} ms")


def measure(count):
    from django.test.utils import setup_test_environment

    from metis_review.audits.actions.auditing import close_audit
    from metis_review.records.models import Partition
    from metis_review.work.models import OwedWork
    from tests import admitting
    from tests.firm import Firm

    setup_test_environment()
    firm = Firm()
    nomination = admitting.release(firm).nomination
    firm.add_records(*admitting.records("p", count), partition=Partition.PRODUCTION)
    OwedWork.objects.all().delete()  # indexing for search is no part of this
    with timed("drawing 200 cases"):
        audit = admitting.audit(firm, 200, strata="field")
    close_audit(firm.actor("attorney"), audit)
    with timed("concluding it"):
        firm.work()
    with timed("drawing 2,000 matters"):
        by_matter = admitting.audit(firm, 2000, by_matter=True)
    pages = [("attorney", name) for name in ("home", "releases", "drawn", "track_record")]
    pages += [("attorney", "release", nomination.pk), ("attorney", "audit", audit.pk)]
    pages += [("attorney", "audit", by_matter.pk), ("custodian", "custody")]
    for person, *address in pages:
        client, url = firm.client(person), firm.url(*address)
        client.get(url)
        with timed(address[0]):
            assert client.get(url).status_code == 200


if __name__ == "__main__":
    stack = Stack()
    try:
        django.setup()
        stack.start_databases()
        measure(int(sys.argv[1]) if sys.argv[1:] else 1000)
    finally:
        stack.remove()
