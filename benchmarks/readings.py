"""The screen of who read what, with a thousand lines in the log and with a million.

uv run python -m benchmarks.readings
"""

import os
import statistics
import time

import django

from benchmarks import corpus, projects
from benchmarks.installation import temporary_installation

RECORDS = 1000
FILL = """
    INSERT INTO accounts_reading (project_id, user_id, by_token, at, how, record_ids)
    SELECT %s, %s, false, now() - n * interval '1 second', 'review', ARRAY[2 + n %% %s]
    FROM generate_series(1, %s) AS n
"""


def measure():
    from django.db import connections
    from django.test import Client

    from metis_review.accounts.models import Membership
    from metis_review.records.models import Record

    member, client = Membership.objects.get(), Client(SERVER_NAME="localhost")
    client.force_login(member.user)
    unread, read = Record.objects.order_by("id").values_list("key", flat=True)[:2]
    queries = {"all": {}, "a record": {"q": read}, "an unread one": {"q": unread}}
    for lines in (1000, 1_000_000):
        with connections["owner"].cursor() as cursor:
            cursor.execute(FILL, [member.project_id, member.user_id, RECORDS - 1, lines])
            cursor.execute("ANALYZE accounts_reading")
        for name, query in queries.items():
            seconds = []
            for _ in range(5):
                began = time.perf_counter()
                assert client.get("/p/read/readings/", query).status_code == 200
                seconds.append(time.perf_counter() - began)
            print(f"{lines:,} lines, {name}: {statistics.median(seconds) * 1000:.0f} ms")
        began = time.perf_counter()
        size = sum(map(len, client.get("/p/read/readings/", {"format": "csv"})))
        print(f"{lines:,} lines as CSV: {size / 1e6:.1f} MB in {time.perf_counter() - began:.1f} s")


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "metis_review.settings"
    with temporary_installation():
        projects.create("read")
        projects.add_user("read", "auditor", "auditor")
        projects.load("read", "records", corpus.records(RECORDS))
        django.setup()
        measure()
