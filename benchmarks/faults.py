"""Eight reviewers work and a run goes on, while the servers of a temporary home are killed.

uv run python -m benchmarks.faults [KILLS] [SEED]
"""

import json
import os
import random
import re
import signal
import sys
import threading
import time
from collections import Counter
from contextlib import suppress

import httpx2

from benchmarks import projects
from benchmarks.installation import metis, temporary_installation
from benchmarks.reviewer import FORM, signed_in
from metis_review.cli.session import connect
from metis_review.home import Home
from metis_review.servers.postgres import Postgres
from metis_review.servers.processes import wait_until
from metis_review.servers.redis import Redis
from metis_review.servers.web import Web
from metis_review.servers.worker import Worker
from tests.stand_in import KEY_VARIABLE, StandIn

SLUG = "faults"
REVIEWERS = 8
RECORDS_PER_KILL = 15
LONGEST_CALM = 2.0  # seconds between a recovery and the next kill
# A budget is hard, so it counts each killed call at its worst, and may hold a run. That is not
# what is tested here, so every run gets room for those calls.
DOLLARS_PER_KILL = 1
OVERLAPPING = 0.3  # the share of kills that do not wait for the recovery from the one before


class StubbornReviewer(threading.Thread):
    """Sends the same form again until it is answered, as a person would after an error."""

    def __init__(self, url, name, stop):
        super().__init__(name=name, daemon=True)
        self.client, self.stop = signed_in(url, name), stop
        self.client.timeout = 60
        self.acknowledged = []  # (question, stage, answer)
        self.errors = self.refusals = 0

    def run(self):
        screen = ""
        while not self.stop.is_set():
            time.sleep(random.uniform(0.3, 1.5))
            if not (form := FORM.search(screen)):
                screen = self._insist("GET", f"/p/{SLUG}/review/")
                continue
            address, record = form.groups()
            question = int(re.search(r"/(\d+)/", address)[1])
            stage = "initial" if "Lock my answer" in screen else "final"
            answer = ("supported", "contradicted")[question % 2]
            data = {"answer": answer, "span": "10-40", "record": record, "seconds": 1}
            screen = self._insist("POST", address, data=data, headers={"HX-Request": "true"})
            if 'role="alert">' in screen:
                self.refusals += 1
            else:
                self.acknowledged.append((question, stage, answer))

    def _insist(self, method, address, **options):
        while True:
            try:
                return self.client.request(method, address, **options).raise_for_status().text
            except httpx2.HTTPError:
                self.errors += 1
                time.sleep(0.5)


class Runs:
    """Keeps one run going, against a stand-in for the model on loopback."""

    def __init__(self, server, budget):
        self.budget = budget
        self.config = projects.scratch("candidate.yaml")
        self.config.write_text(json.dumps(server.config(critic="off", concurrency=4)))
        self.started = 0

    def keep_one_going(self):
        from metis_review.runs.models import Run

        if not ask(Run.objects.filter(state=Run.State.RUNNING).exists):
            self.started += 1
            name = f"stand-in-{self.started}"
            metis("candidate", "add", name, "--project", SLUG, "--config", self.config)
            metis("run", "--project", SLUG, "--candidate", name, "--budget", self.budget)


def ask(query):
    from django.db import close_old_connections

    close_old_connections()
    return query()


def kill(server):
    """With its whole process group. The private Redis saves nothing, so it comes back empty."""
    wait_until(lambda: server.pid, 60)
    pid = server.pid
    with suppress(ProcessLookupError):
        os.killpg(pid, signal.SIGKILL)
    wait_until(lambda: server.pid != pid, 60)


def wreak_havoc(kills, runs):
    home = Home.current()
    victims = [(Web, Worker, Redis, Postgres)[number % 4](home) for number in range(kills)]
    random.shuffle(victims)
    for number, victim in enumerate(victims, start=1):
        if number == 1 or random.random() > OVERLAPPING:
            recover(home)
            runs.keep_one_going()
        time.sleep(random.uniform(0, LONGEST_CALM))
        kill(victim)
        print(f"{number}: {victim.name}", file=sys.stderr)
    recover(home)
    return Counter(victim.name for victim in victims)


def recover(home):
    time.sleep(0.3)  # for the supervisor to notice
    if not wait_until((home.run / "ready").exists, 300):
        raise RuntimeError("The servers did not come back.")


def count_faults(reviewers, records):
    from django.db.models import Count, F

    from metis_review.decisions.models import Decision
    from metis_review.reviews.models import Judgment
    from metis_review.runs.models import Run
    from metis_review.work.models import OwedWork

    rows = Judgment.objects.values_list("reviewer__username", "question", "stage", "values")
    stored = Counter((*row[:3], *row[3]) for row in ask(lambda: list(rows)))
    told = {(each.name, *sent) for each in reviewers for sent in each.acknowledged}
    decided = Decision.objects.values("question").annotate(times=Count("pk"))
    runs = Run.objects.annotate(stored=Count("attempts"))
    # Escalations start small runs of their own, on chosen cases.
    whole = runs.filter(cases=[], candidate__name__startswith="stand-in")
    for run in runs.order_by("id"):
        print(f"run {run.pk}, {run.title}: {run.state}, {run.done} of {run.total}", end=", ")
        print(f"${run.spent:.2f} spent and ${run.lost:.2f} written off. {run.held_because}")
    return {
        "judgments lost": len(told - set(stored)),
        "judgments doubled": stored.total() - len(stored),
        "judgments never acknowledged": len(set(stored) - told),
        "decisions doubled": decided.filter(times__gt=1).count(),
        "runs unfinished": runs.exclude(state=Run.State.DONE).count(),
        "runs that miscounted": runs.exclude(done=F("total")).count(),
        "runs with answers missing or doubled": whole.exclude(stored=records).count(),
        "jobs given up": OwedWork.objects.filter(failed=True).count(),
        "ledger problems": len(metis("ledger", "verify", check=False)[0]["problems"]),
    }


def measure(kills, server):
    records = max(200, kills * RECORDS_PER_KILL)
    projects.with_open_questions(SLUG, records)
    connect()
    from metis_review.accounts.access import access_as_operator
    from metis_review.accounts.actions import enrol, set_policy
    from metis_review.rules.authority import Role

    names = [f"paralegal-{number}" for number in range(REVIEWERS)]
    for name in names:
        enrol(access_as_operator(SLUG), name, [Role.PARALEGAL], projects.PASSWORD)
    budget = max(10, kills * DOLLARS_PER_KILL)
    operator = access_as_operator(SLUG)
    policy = operator.policy.model_copy(update={"escalation_dollars": budget})
    set_policy(operator, policy, "Room for killed calls.")
    stop, runs, began = threading.Event(), Runs(server, budget), time.monotonic()
    reviewers = [StubbornReviewer(Home.current().url, name, stop) for name in names]
    for reviewer in reviewers:
        reviewer.start()
    killed = wreak_havoc(kills, runs)
    stop.set()
    for reviewer in reviewers:
        reviewer.join()
    print(f"kills: {dict(killed)} in {time.monotonic() - began:.0f} s")
    print(f"judgments acknowledged: {sum(len(each.acknowledged) for each in reviewers):,}")
    print(f"requests that failed and were sent again: {sum(each.errors for each in reviewers):,}")
    print(f"answers refused with a reason: {sum(each.refusals for each in reviewers):,}")
    print(f"model calls by the last kill: {len(server.requests):,}", flush=True)
    server.delay = 0
    metis("wait", "--project", SLUG, check=False)
    print(f"runs: {runs.started} of {records:,} cases, in {len(server.requests):,} model calls")
    print(f"load average on {os.cpu_count()} cores: {os.getloadavg()[2]:.1f}")
    return count_faults(reviewers, records)


if __name__ == "__main__":
    given = [int(argument) for argument in sys.argv[1:]]
    kills, seed = (*given, *(100, 0)[len(given) :])
    random.seed(seed)
    os.environ[KEY_VARIABLE] = "a key"
    with StandIn(delay=1) as stand_in, temporary_installation():
        faults = measure(kills, stand_in)
    for what, count in faults.items():
        print(f"{what}: {count:,}")
    sys.exit(any(faults.values()))
