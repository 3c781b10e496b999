import argparse
import os
from pathlib import Path

import django

from metis_review.logs import log_uncaught_errors


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m metis_review.jobs", description="Run a worker."
    )
    parser.add_argument(
        "--ready-file", type=Path, help="a file to create once the worker is loaded"
    )
    arguments = parser.parse_args()
    os.nice(10)  # on a shared machine, a person who waits for a page comes first
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "metis_review.settings")
    django.setup()
    from metis_review.jobs.worker import work

    log_uncaught_errors()
    if arguments.ready_file:
        arguments.ready_file.touch()
    work()


if __name__ == "__main__":
    main()
