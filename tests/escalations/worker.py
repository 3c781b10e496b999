"""The real worker, which is killed when it has written a given entry and has yet to commit it."""

import signal
import sys

import django

if __name__ == "__main__":
    django.setup()
    from metis_review.jobs import worker
    from metis_review.ledger import recording
    from metis_review.runs import tasks
    from tests.escalations.scene import Agent

    append, fatal = recording._append, (int(sys.argv[1]), sys.argv[2])

    def append_or_die(entries):
        append(entries)
        if any((entry.project_id, entry.action) == fatal for entry in entries):
            signal.raise_signal(signal.SIGKILL)

    recording._append = append_or_die
    tasks.open_agent = lambda config, environment: Agent()
    worker.SWEEP_SECONDS = 0.2
    worker.work()
