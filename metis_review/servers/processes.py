"""Processes that can be found again after whoever started them has died.

Each inherits a lock on its pid file. The pid is believed only while that lock is held, so a pid
that the system has since given to another process is never signalled.
"""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from metis_review.home import Home
from metis_review.locks import holding, is_held

LOG_BYTES = 10_000_000
LOG_LINES_SHOWN = 15


class ServerError(Exception):
    """A server could not be started or stopped. The message says why."""


def wait_until(condition: Callable[[], object], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.03)
    return True


class Process:
    name: str
    stop_signal = signal.SIGTERM
    seconds_to_stop = 3.0

    def __init__(self, home: Home) -> None:
        self.home = home
        self.pid_file = home.run / f"{self.name}.pid"
        self.log = home.logs / f"{self.name}.log"
        self.child: subprocess.Popen[bytes] | None = None
        self._log_start = 0

    def spawn(self, command: Sequence[str | Path], **options: Any) -> subprocess.Popen[bytes]:
        if self.log.exists() and self.log.stat().st_size > LOG_BYTES:
            self.log.replace(self.log.with_suffix(".old"))
        with holding(self.pid_file) as pid_file, self.log.open("ab") as log:
            self._log_start = log.tell()
            pid_file.truncate(0)
            self.child = subprocess.Popen(
                command,
                stdout=log,
                stderr=log,
                pass_fds=[pid_file.fileno()],
                start_new_session=True,
                **{"stdin": subprocess.DEVNULL, "cwd": self.home.path, **options},
            )
            pid_file.write(str(self.child.pid))
        return self.child

    def spawn_module(self, *arguments: str | Path, **options: Any) -> subprocess.Popen[bytes]:
        environment = {
            "DJANGO_SETTINGS_MODULE": "metis_review.settings",
            **os.environ,
            "METIS_HOME": str(self.home.path),
            "METIS_CACHE": str(self.home.cache),
            "PYTHONUNBUFFERED": "1",
        }
        return self.spawn([sys.executable, "-P", "-m", *arguments], env=environment, **options)

    def is_running(self) -> bool:
        return is_held(self.pid_file)

    @property
    def pid(self) -> int | None:
        written = self.is_running() and self.pid_file.read_text()
        return int(written) if written else None

    def has_exited(self) -> bool:
        """Whether the child that was spawned here has ended."""
        return self.child is not None and self.child.poll() is not None

    def stop(self) -> None:
        """End the child that was spawned here, or else one that an earlier start left."""
        if self.child:
            self._end(self.child.pid, self.has_exited)
        elif pid := self.pid:
            self._end(pid, lambda: not self.is_running())
        self.child = None
        if not wait_until(lambda: not self.is_running(), 30):
            raise ServerError(f"The {self.name} process that holds {self.pid_file} will not stop.")

    def recycle(self) -> None:
        """End it, and wait for the supervisor to start another."""
        if pid := self.pid:
            self._end(pid, lambda: self.pid != pid)
            wait_until(lambda: self.pid not in (None, pid), 30)

    def last_words(self) -> str:
        lines = self.log.read_bytes()[self._log_start :].decode(errors="replace").splitlines()
        return "\n".join(lines[-LOG_LINES_SHOWN:])

    def failure(self) -> ServerError:
        return ServerError(f"{self.last_words()}\nCould not start: see {self.log}")

    def _end(self, pid: int, has_ended: Callable[[], bool]) -> None:
        with suppress(ProcessLookupError):
            if not has_ended():
                os.kill(pid, self.stop_signal)
                wait_until(has_ended, self.seconds_to_stop)
        # Its own children go too. macOS answers PermissionError if only zombies are left.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(pid, signal.SIGKILL)
        wait_until(has_ended, self.seconds_to_stop)
