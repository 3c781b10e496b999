"""Throughput of a run on the real worker, against a stand-in that takes one second a call.

uv run python -m benchmarks.runs [RECORDS] [SECONDS_PER_JOB]
"""

import os
import subprocess
import sys
import time

import django

from tests.stack import Stack
from tests.stand_in import KEY_VARIABLE, StandIn

CONCURRENCY = 32
WORKER = """
import django
django.setup()
from metis_review.jobs.worker import work
from metis_review.runs import execution
execution.SECONDS_PER_JOB = {}
work()
"""


def measure(records, seconds_per_job):
    from metis_review.runs.actions.running import start_run
    from metis_review.runs.models import Inspection, Run
    from tests.firm import Firm
    from tests.machines import add_candidate

    firm = Firm()
    firm.add_records(*(f"r{number}" for number in range(records)))
    worker = subprocess.Popen([sys.executable, "-c", WORKER.format(seconds_per_job)])
    try:
        with StandIn(delay=1) as server:
            config = server.config(critic="off", concurrency=CONCURRENCY)
            # One case first, so that the clock does not include the worker's start.
            warm_up = add_candidate(firm, config, "warm-up")
            start_run(firm.operator, warm_up, cases=[(firm.record("r0").pk, "written")])
            firm.wait()
            run = start_run(firm.operator, add_candidate(firm, config))
            while run.state == Run.State.RUNNING:
                time.sleep(0.5)
                run.refresh_from_db()
            firm.wait()
    finally:
        worker.terminate()
        worker.wait()
    seconds = (run.ended_at - run.created_at).total_seconds()
    checks = Inspection.objects.filter(attempt__run=run)
    waits = [
        ended - began for began, ended in checks.values_list("attempt__created_at", "created_at")
    ]
    print(f"{run.state}: {records:,} calls in {seconds:.1f} s, jobs of {seconds_per_job} s")
    print(f"{records / CONCURRENCY / seconds:.1%} of the possible throughput")
    print(f"load average on {os.cpu_count()} cores: {os.getloadavg()[0]:.1f}")
    print(f"longest wait for an answer's checks: {max(waits).total_seconds():.1f} s")


if __name__ == "__main__":
    os.environ[KEY_VARIABLE] = "a key"
    stack = Stack()
    django.setup()
    try:
        stack.start_databases()
        given = [int(argument) for argument in sys.argv[1:]]
        measure(*given, *(2560, 30)[len(given) :])
    finally:
        stack.remove()
