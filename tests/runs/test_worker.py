"""Runs on the real worker, which these tests start, kill and stop."""

import subprocess
import sys
import threading
from collections import Counter
from decimal import Decimal

import pytest

from metis_review.runs.actions.running import cancel_run, start_run
from metis_review.runs.models import Attempt, Inspection
from metis_review.servers.processes import wait_until
from metis_review.work.models import OwedWork
from tests.firm import FIELD, Firm, text_of
from tests.machines import add_candidate, attempts_of, record_in
from tests.stand_in import agreeable

KEYS = "abcdefghijkl"


@pytest.fixture
def firm(committed):
    OwedWork.objects.all().delete()
    firm = Firm()
    firm.add_records(*KEYS)
    return firm


@pytest.fixture
def start_worker(server):
    workers = []

    def start():
        workers.append(subprocess.Popen([sys.executable, "-m", "metis_review.jobs"]))
        return workers[-1]

    yield start
    for worker in workers:
        worker.kill()
        worker.wait()


@pytest.fixture
def gate(server):
    """The stand-in answers about the first six records, and about the rest once this is set."""
    opened, early = threading.Event(), {text_of(key) for key in KEYS[:6]}

    def respond(request):
        if record_in(request) not in early:
            opened.wait(120)
        return agreeable(request)

    server.respond = respond
    yield opened
    opened.set()


def test_killing_the_worker_loses_no_attempt_and_repeats_no_finished_one(
    firm, server, gate, start_worker
):
    agent = add_candidate(firm, server.config(critic="off", concurrency=3))
    run = start_run(firm.operator, agent)
    worker = start_worker()
    # Short jobs are done meanwhile: the first answers are checked while the run waits.
    checked = Inspection.objects.filter(project=firm.project)
    assert wait_until(lambda: checked.count() == 12 and len(server.requests) == 9, 90)
    worker.kill()
    worker.wait()
    gate.set()
    start_worker()
    firm.wait()

    run.refresh_from_db()
    assert (run.state, run.done) == ("done", 24)
    assert attempts_of(agent) == [(k, field, 1) for k in KEYS for field in (FIELD, "written")]
    calls = Counter(map(record_in, server.requests))
    assert [calls[text_of(key)] for key in KEYS] == [1] * 6 + [2] * 3 + [1] * 3
    # The three calls that the dead worker had made still count against the budget.
    assert run.spent == 12 * Decimal("0.0045")
    assert run.lost >= 3 * Decimal("0.12")


def test_overlapping_runs_share_cases_and_a_cancelled_one_keeps_its_calls(
    firm, server, gate, start_worker
):
    agent = add_candidate(firm, server.config(critic="off", concurrency=2))
    whole = start_run(firm.operator, agent)
    start_worker()
    assert wait_until(lambda: len(server.requests) == 8, 90)
    cases = [(firm.record(key).pk, FIELD) for key in "ag"]
    repeats = start_run(firm.operator, agent, cases=cases, repeats=2)
    assert wait_until(lambda: ("a", FIELD, 2) in attempts_of(agent), 60)
    cancel_run(firm.operator, whole)
    threading.Timer(2.5, gate.set).start()
    firm.wait()

    repeats.refresh_from_db()
    assert repeats.state == "done"
    assert Attempt.objects.filter(candidate=agent, record__key="g", field=FIELD).count() == 2
    assert {key for key, _, _ in attempts_of(agent)} == set(KEYS[:8])
