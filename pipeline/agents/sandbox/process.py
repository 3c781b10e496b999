"""One run of a command in the sandbox, as the runner sees it."""

import json
import os
import shutil
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import IO, Any, Self, cast

from pipeline.agents.sandbox.confinement import Confinement
from pipeline.contracts import Step
from pipeline.errors import UnavailableError

WARDEN = "pipeline.agents.sandbox.warden"
IMPORT_ROOT = Path(__file__).parents[3]
SECONDS_TO_LEAVE = 2
REFUSAL = (
    "A command candidate runs only in isolation, which needs Linux 5.5, bubblewrap 0.8, "
    "libseccomp 2.5 and user namespaces. {} Provide them, or use the http backend."
)


class Process:
    """Adds a step to `steps` for each forbidden system call, in its place among the requests.

    The warden ends the command at its deadline, so no read or write here can wait for ever.
    """

    def __init__(self, confinement: Confinement, command: Sequence[str], steps: list[Step]) -> None:
        self.limit = ""  # the one that stopped it: time, memory or processes
        self.status: int | None = None
        self.stderr = ""
        self._steps = steps
        self._started = False
        bubblewrap = shutil.which("bwrap")
        if sys.platform != "linux" or not bubblewrap:
            raise UnavailableError(REFUSAL.format("There is no bwrap on the worker's PATH."))
        reading, writing = os.pipe()
        os.set_blocking(reading, False)
        self._reports = os.fdopen(reading, "rb")
        orders = {
            "command": [bubblewrap, *confinement.arguments(command)],
            "private": confinement.watched_folders(),
            "scratch": bool(confinement.scratch),
            "seconds": confinement.seconds,
            "memory": confinement.memory,
            "processes": confinement.processes,
            "runner": os.getpid(),
        }
        with os.fdopen(writing, "wb") as reports:
            self._warden = subprocess.Popen(
                [sys.executable, "-m", WARDEN, json.dumps(orders)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=reports,
                cwd=IMPORT_ROOT,
                env={"PATH": os.defpath},
                start_new_session=True,  # Ctrl+C on the worker must not look like a failed agent
            )
        self._input = cast(IO[bytes], self._warden.stdin)
        self._output = cast(IO[bytes], self._warden.stdout)
        self._grace = threading.Timer(SECONDS_TO_LEAVE, self._warden.kill)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *raised: object) -> None:
        self._grace.cancel()
        self._warden.kill()
        self.wait()
        self._close_input()
        self._output.close()
        self._reports.close()
        if not self._started:
            cause = self.stderr.strip().rpartition("\n")[2]
            raise UnavailableError(REFUSAL.format(f"The sandbox did not start: “{cause}”."))

    def send(self, message: dict[str, Any]) -> None:
        if not self._input.closed:
            with suppress(BrokenPipeError):
                self._input.write(json.dumps(message).encode() + b"\n")
                self._input.flush()

    def receive(self, most: int) -> bytes:
        line = self._output.readline(most)
        self._take_reports()
        return line

    def dismiss(self) -> None:
        self._close_input()
        self._grace.start()

    def wait(self) -> None:
        os.set_blocking(self._reports.fileno(), True)
        self._take_reports()
        self._warden.wait()

    def _close_input(self) -> None:
        with suppress(BrokenPipeError):
            self._input.close()

    def _take_reports(self) -> None:
        for line in (self._reports.read() or b"").decode(errors="replace").split("\n"):
            if not line.startswith("{"):
                self.stderr += f"\n{line}" if line else ""  # the warden's own traceback
                continue
            match json.loads(line):
                case {"started": True}:
                    self._started = True
                case {"call": call, "summary": summary}:
                    stopped = {"error": "Stopped by the sandbox.", "denied": "access"}
                    self._steps.append(Step(kind="action", name=call, summary=summary, **stopped))
                case {"limit": limit, "status": status, "stderr": stderr}:
                    self.limit, self.status, self.stderr = limit, status, stderr


def check_isolation(confinement: Confinement, program: str) -> None:
    """Raises UnavailableError unless the sandbox starts and has the program."""
    search = ["/bin/sh", "-c", 'found=$(command -v -- "$0") && test -x "$found"', program]
    with Process(replace(confinement, seconds=30, processes=8), search, []) as process:
        process.wait()
    if process.status != 0:
        raise UnavailableError(
            f"The sandbox has no program {program}. It holds only the agent's files and the "
            "system's own programs, such as /usr/bin/python3."
        )
