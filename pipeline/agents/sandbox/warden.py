"""A small process that stands outside one sandbox, watches it, and holds it to its limits.

It starts bubblewrap under a seccomp filter, so the kernel asks here before each watched call. The
command inherits standard input and output. Reports go to standard error, one JSON object a line.
When this process ends, by any means, the sandbox ends with it.
"""

import ctypes
import errno
import json
import os
import queue
import resource
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import pyseccomp as seccomp

from pipeline.agents.sandbox import calls

FORKS = ("clone", "clone3", "fork", "vfork")
WATCHED = ("execve", *FORKS, *calls.OPENS, *calls.CHANGES, *calls.NETWORK, *calls.ESCAPES)
NAMES = {
    number: name
    for name in (*WATCHED, *calls.WITHHELD)
    if (number := seccomp.resolve_syscall(seccomp.Arch.NATIVE, name)) >= 0  # on this processor
}
CONTINUE = 1  # SECCOMP_USER_NOTIF_FLAG_CONTINUE
MOST_REPORTS = 40
KEPT_STDERR = 600  # bytes; with these sizes a report is one atomic write to a pipe
KEPT_ATTEMPT = 250
SECONDS_BETWEEN_LOOKS = 0.05


@dataclass(frozen=True)
class Orders:
    command: list[str]
    private: list[str]
    scratch: bool
    seconds: float
    memory: int
    processes: int
    runner: int


class Warden:
    def __init__(self, orders: Orders) -> None:
        self._orders = orders
        self._reports = os.dup(2)
        self._filter = _filter()
        self._endings: queue.SimpleQueue[tuple[str, int | None]] = queue.SimpleQueue()
        self._loaded = threading.Event()
        self._executions = 0
        self._processes: Path | None = None  # the sandbox's own /proc, once the command starts
        self._reported: set[str] = set()
        self._stderr = b""

    def run(self) -> None:
        reading, writing = os.pipe()
        os.dup2(writing, 2)
        os.close(writing)
        stderr = _start(lambda: self._keep_stderr(reading))
        _start(self._answer_calls)
        _start(self._launch)
        limit, status = self._await_ending()
        if not limit:
            stderr.join(timeout=1)
        said = self._stderr.decode(errors="replace").replace("\0", "")
        self._report(limit=limit, status=status, stderr=said)

    def _launch(self) -> None:
        """The filter binds this thread and its children, and leaves the other threads free."""
        status = None
        try:
            self._filter.load()
            self._loaded.set()
            pid = _spawn(self._orders.command)
            # Now only the command holds these, so the runner sees when it has gone.
            for descriptor in (0, 1, 2):
                os.dup2(NOWHERE, descriptor)
            status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        except OSError as error:
            self._stderr = str(error).encode()
        self._endings.put(("", status))

    def _keep_stderr(self, reading: int) -> None:
        while chunk := os.read(reading, 65_536):
            self._stderr = (self._stderr + chunk)[-KEPT_STDERR:]

    def _await_ending(self) -> tuple[str, int | None]:
        deadline = time.monotonic() + self._orders.seconds
        while time.monotonic() < deadline and os.getppid() == self._orders.runner:
            with suppress(queue.Empty):
                return self._endings.get(timeout=SECONDS_BETWEEN_LOOKS)
            if self._total("VmRSS") * 1024 > self._orders.memory:
                return "memory", None
        return "time", None

    def _answer_calls(self) -> None:
        self._loaded.wait()
        while True:
            with suppress(OSError):  # the caller was interrupted or killed while it waited
                asked = self._filter.receive_notify()
                refusal = self._refusal(
                    calls.Call(NAMES[asked.syscall], asked.pid, asked.syscall_args)
                )
                flags = 0 if refusal else CONTINUE
                response = seccomp.NotificationResponse(
                    id=asked.id, error=-refusal, flags=flags, val=0
                )
                self._filter.respond_notify(response)

    def _refusal(self, call: calls.Call) -> int:
        """The error with which the call fails, or 0 to let it through."""
        if call.name == "execve":
            self._executions += 1
            if self._executions == 2:  # the first was bubblewrap, whose own calls are trusted
                self._admit(call.pid)
            return 0
        if self._executions < 2:
            return 0
        if call.name in calls.WITHHELD:
            return errno.ENOSYS
        if call.name in FORKS:
            # Counted here because the kernel's own limit does not bind root.
            if self._total("Threads") - 1 < self._orders.processes:  # less bubblewrap's init
                return 0
            self._endings.put(("processes", None))
            return errno.EAGAIN
        attempt = call.attempt(self._orders.private, self._orders.scratch)
        if not attempt:
            return 0
        summary = f"Tried to {attempt[:KEPT_ATTEMPT]}."
        if summary not in self._reported and len(self._reported) < MOST_REPORTS:
            self._reported.add(summary)
            self._report(call=call.name, summary=summary)
        return errno.EACCES

    def _admit(self, pid: int) -> None:
        """If this fails, the call is never answered and the command never starts."""
        limits = {resource.RLIMIT_DATA: self._orders.memory, resource.RLIMIT_CORE: 0}
        for kind, most in (limits | {resource.RLIMIT_NOFILE: 1024}).items():
            resource.prlimit(pid, kind, (most, most))
        self._processes = Path(f"/proc/self/fd/{os.open(f'/proc/{pid}/root/proc', os.O_RDONLY)}")
        self._report(started=True)

    def _total(self, key: str) -> int:
        """The sum of one figure over the sandbox's processes."""
        total = 0
        for process in self._processes.iterdir() if self._processes else ():
            if process.name.isdecimal():
                with suppress(OSError, IndexError):  # it has just ended
                    status = (process / "status").read_bytes()
                    total += int(status.partition(f"\n{key}:".encode())[2].split()[0])
        return total

    def _report(self, **facts: object) -> None:
        os.write(self._reports, json.dumps(facts).encode() + b"\n")


def _filter() -> seccomp.SyscallFilter:
    rules = seccomp.SyscallFilter(seccomp.ALLOW)
    rules.set_attr(seccomp.Attr.ACT_BADARCH, seccomp.KILL_PROCESS)
    for number in NAMES:
        rules.add_rule(seccomp.NOTIFY, number)
    return rules


def _spawn(command: list[str]) -> int:
    """Python's own ways to spawn hold the interpreter's lock, which answering the call needs."""
    words = (ctypes.c_char_p * (len(command) + 1))(*map(os.fsencode, command), None)
    pid, no_variables = ctypes.c_int(), (ctypes.c_char_p * 1)()
    if failure := LIBC.posix_spawn(ctypes.byref(pid), words[0], None, None, words, no_variables):
        raise OSError(failure, os.strerror(failure))
    return pid.value


def _start(work: Callable[[], None]) -> threading.Thread:
    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    return thread


LIBC = ctypes.CDLL(None)
NOWHERE = os.open(os.devnull, os.O_RDWR)

if __name__ == "__main__":
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and children inherit that
    Warden(Orders(**json.loads(sys.argv[1]))).run()
    os._exit(0)  # the other threads may be waiting in the kernel
