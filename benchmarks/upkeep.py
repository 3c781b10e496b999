"""Retention steps, verification, backups and a scrub, in a small project and a large one.

uv run python -m benchmarks.upkeep [RECORDS]
"""

import os
import sys
import time
from contextlib import contextmanager

import django

from benchmarks import corpus, projects
from benchmarks.installation import metis, temporary_installation

PURGED = 20


@contextmanager
def timed(what):
    began = time.perf_counter()
    yield
    print(f"  {what}: {time.perf_counter() - began:.2f} s", flush=True)


def retain(slug):
    from django.test import Client

    from metis_review.accounts.models import Membership

    client = Client(SERVER_NAME="localhost")
    client.force_login(Membership.objects.get(project__slug=slug).user)
    listed = f"/p/{slug}/retention/"
    client.get(listed)

    def confirming(step):
        url = f"{listed}many/?which=matching&step={step}"
        with timed(f"the page that confirms “{step}”"):
            page = client.get(url).text
        ids = page.partition('name="matters" value="')[2].partition('"')[0].split(",")
        return url, ids, {"step": step, f"{step}-reason": "A benchmark."}

    with timed("the list of matters"):
        assert client.get(listed).status_code == 200
    url, ids, form = confirming("purge")
    with timed(f"a purge of {PURGED} matters"):
        form |= {"matters": ",".join(ids[:PURGED]), "purge-name": PURGED}
        assert client.post(url, form).status_code == 302
        metis("wait", "--project", slug)
    url, ids, form = confirming("hold")
    with timed(f"a hold on {len(ids):,} matters"):
        assert client.post(url, form | {"matters": ",".join(ids)}).status_code == 302


def maintain(slug):
    file = projects.scratch("backup")
    key = metis("key", "for-backups", projects.scratch(f"{slug}.key"))[0]["public_key"]
    for what, command in {
        "ledger verify": ("ledger", "verify", "--project", slug),
        "backup": ("backup", file),
        "backup, encrypted": ("backup", file, "--encrypt-to", key),
        "scrub": ("scrub",),
    }.items():
        with timed(what):
            assert metis(*command)[0]["ok"]


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "metis_review.settings"
    with temporary_installation():
        django.setup()
        for size in (1000, int(sys.argv[1]) if sys.argv[1:] else 100_000):
            slug = f"of-{size}"
            projects.create(slug)
            projects.add_user(slug, "admin", "admin")
            alone = (row | {"matter": row["id"]} for row in corpus.records(size))
            projects.load(slug, "records", alone)
            metis("wait", "--project", slug)
            print(f"{size:,} records, each a matter")
            retain(slug)
            maintain(slug)
