"""The application, as loaded by the web server's worker process."""

import gc
import multiprocessing
import os
import sys
import threading
from multiprocessing.process import BaseProcess

from django.urls import reverse

from metis_review.logs import log_uncaught_errors
from metis_review.servers.turns import TakingTurns
from metis_review.wsgi import application as django

application = TakingTurns(django)

log_uncaught_errors()
# Or each query of a short request would wait 5 ms for a thread that is writing an export.
sys.setswitchinterval(0.0005)
reverse("projects")  # loads every view now, so that the first person to come need not wait
gc.freeze()
gc.set_threshold(20_000)  # a request frees nearly all that it makes, without the collector


def _exit_with(parent: BaseProcess) -> None:
    # Left alone after a kill -9, this process would keep the port, and no pid file names it.
    parent.join()
    os._exit(1)


if parent := multiprocessing.parent_process():
    threading.Thread(target=_exit_with, args=[parent], daemon=True).start()
