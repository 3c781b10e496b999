"""Reviewers' answers take turns on one thread of each process, and so on one connection.

Threads that interleave hand the interpreter over at every query, and each request then costs half
as much again. If that thread is held up, a request goes ahead on its own.
"""

import re
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication

ANSWER = re.compile(r"/p/[^/]+/review/\d+/(lock|finish)/")


class TakingTurns:
    def __init__(self, application: WSGIApplication, patience: float = 0.25) -> None:
        self._application, self._patience = application, patience
        self._thread = ThreadPoolExecutor(1)

    def __call__(self, environ: dict[str, Any], start_response: StartResponse) -> Iterable[bytes]:
        if ANSWER.fullmatch(environ["PATH_INFO"]):
            turn = self._thread.submit(self._application, environ, start_response)
            wait([turn], self._patience)
            if not turn.cancel():
                return turn.result()
        return self._application(environ, start_response)
