"""The application, as loaded by the web server's worker process."""

import multiprocessing
import os
import threading
from multiprocessing.process import BaseProcess

from metis_review.logs import log_uncaught_errors
from metis_review.wsgi import application

__all__ = ["application"]

log_uncaught_errors()


def _exit_with(parent: BaseProcess) -> None:
    # Left alone after a kill -9, this process would keep the port, and no pid file names it.
    parent.join()
    os._exit(1)


if parent := multiprocessing.parent_process():
    threading.Thread(target=_exit_with, args=[parent], daemon=True).start()
