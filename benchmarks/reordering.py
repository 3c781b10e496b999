"""Times a pass of the queue's order, and a reviewer's cycle beside it, as a project grows.

uv run python -m benchmarks.reordering [CASES ...]
"""

import multiprocessing
import os
import sys
import time
from statistics import median

import django

from benchmarks import growth, projects
from benchmarks.installation import metis, temporary_installation
from benchmarks.reviewer import Reviewer, signed_in

FIRST_SIZE, CYCLES, PASSES = 1000, 40, 5
PORT = 18701


def timed(work, times):
    seconds = []
    for _ in range(times):
        began = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - began)
    return median(seconds)


def one_pass(slug):
    django.setup()
    from metis_review.accounts.actor import Actor
    from metis_review.accounts.models import Project
    from metis_review.workflows.reordering import reorder

    return lambda: reorder(Actor.system(Project.objects.get(slug=slug)))


def without_pause(slug, started):
    again = one_pass(slug)
    while True:
        again()
        started.set()


def measure(cases):
    slug = f"cases-{cases}"
    projects.with_open_questions(slug, FIRST_SIZE)
    projects.add_user(slug, slug, "paralegal")
    growth.multiply(slug, cases // FIRST_SIZE)
    reviewer = Reviewer(signed_in(f"http://127.0.0.1:{PORT}", slug), slug)
    usual = timed(reviewer.cycle, CYCLES)
    metis("wait", "--project", slug)
    seconds = timed(one_pass(slug), PASSES)

    processes = multiprocessing.get_context("spawn")
    started = processes.Event()
    busy = processes.Process(target=without_pause, args=[slug, started])
    busy.start()
    started.wait(120)
    beside = timed(reviewer.cycle, CYCLES)
    busy.terminate()
    print(f"| {cases:,} | {seconds:.2f} s | {usual * 1000:.0f} ms | {beside * 1000:.0f} ms |")


def main():
    os.environ["DJANGO_SETTINGS_MODULE"] = "metis_review.settings"
    with temporary_installation(PORT):
        for cases in map(int, sys.argv[1:] or ["1000", "1000000"]):
            measure(cases)


if __name__ == "__main__":
    main()
