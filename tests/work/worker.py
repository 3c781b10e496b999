"""The real worker, with a handler that tests can watch and hold up through files in a folder."""

import os
import sys
import time
from pathlib import Path

import django

FOLDER = Path(sys.argv[1])


def note(project_id, record):
    with (FOLDER / "begun").open("a") as begun:
        print(record, file=begun)
    while (FOLDER / f"hold-{record}").exists():
        time.sleep(0.02)


def called_back(*_):
    note(None, -1)


if __name__ == "__main__":
    django.setup()
    from metis_review.jobs import handlers, worker

    handlers.HANDLERS["note"] = note
    handlers.PERIODIC[:] = [lambda: 1 / 0, (FOLDER / f"periodic-{os.getpid()}").touch]
    worker.SWEEP_SECONDS = 0.2
    worker.work()
