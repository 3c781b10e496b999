"""Logs as one JSON object a line. What could quote a record or a secret is never written.

That is: an exception's message, a library's message, and a request's address. In their place
stand the exception's type and frames, the library's line of code, and the route's pattern.
"""

import json
import logging
import sys
import threading
import traceback
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

OURS = ("metis_review.", "pipeline.")
MOST_CAUSES = 5

logger = logging.getLogger(__name__)


class Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line: dict[str, Any] = {
            "at": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "process": record.process,
        }
        if record.name.startswith(OURS):
            line["message"] = _message(record)
            line |= getattr(record, "facts", {})
        else:
            line["source"] = f"{record.pathname}:{record.lineno}"
        if hasattr(request := getattr(record, "request", None), "META"):
            line |= _about(request)
        if status := getattr(record, "status_code", None):
            line["status"] = status
        if record.exc_info and (errors := list(_with_causes(record.exc_info[1]))):
            line["errors"] = errors
        return json.dumps(line, default=str)


def log_uncaught_errors() -> None:
    """Python's own report of a crash would print the message."""

    def log(error: BaseException | None) -> None:
        logger.critical("An error was not caught", exc_info=error)

    sys.excepthook = lambda kind, error, frames: log(error)
    threading.excepthook = lambda crash: log(crash.exc_value)
    logging.captureWarnings(True)


def _message(record: logging.LogRecord) -> str:
    given = record.args if isinstance(record.args, tuple) else ()
    safe = tuple(type(each).__name__ if isinstance(each, BaseException) else each for each in given)
    return str(record.msg) % safe if safe else str(record.msg)


def _about(request: Any) -> dict[str, Any]:
    # Only a user who is already loaded: the database may be what failed.
    user = getattr(request, "_cached_user", None)
    client = request.META.get("HTTP_X_FORWARDED_FOR") or request.META.get("REMOTE_ADDR", "")
    return {
        "method": request.method,
        "route": request.resolver_match and request.resolver_match.route,
        "user": user and user.pk,
        "client": client.rpartition(",")[2].strip()[:45],
    }


def _with_causes(error: BaseException | None) -> Iterator[dict[str, Any]]:
    for _ in range(MOST_CAUSES):
        if error is None:
            return
        frames = traceback.walk_tb(error.__traceback__)
        codes = {name: getattr(error, name, None) for name in ("sqlstate", "errno")}
        yield {
            "type": f"{type(error).__module__}.{type(error).__qualname__}",
            **{name: code for name, code in codes.items() if code},
            "frames": [f"{f.f_code.co_filename}:{line} {f.f_code.co_name}" for f, line in frames],
        }
        error = error.__cause__ or error.__context__
