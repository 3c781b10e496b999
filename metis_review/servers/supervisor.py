"""The process that starts the servers in order, restarts any that dies, and stops them all."""

import argparse
import os
import shutil
import signal
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import ExitStack

from metis_review.home import Home
from metis_review.servers.postgres import Postgres
from metis_review.servers.processes import Process, ServerError
from metis_review.servers.redis import Redis
from metis_review.servers.server import Server
from metis_review.servers.web import Web
from metis_review.servers.worker import Worker

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


class Migration(Process):
    name = "migrate"

    def run(self) -> None:
        if self.spawn_module("metis_review.servers.migrate").wait():
            raise self.failure()
        self.child = None


def private_databases(home: Home) -> list[Server]:
    """Those that the environment does not supply."""
    kinds = {"DATABASE_URL": Postgres, "REDIS_URL": Redis}
    return [kind(home) for variable, kind in kinds.items() if not os.environ.get(variable)]


def clear_leftovers(home: Home) -> None:
    """Stop whatever outlived an earlier supervisor."""
    for kind in (Worker, Web, Migration, Redis, Postgres):
        kind(home).stop()
    shutil.rmtree(home.sockets, ignore_errors=True)


def supervise(home: Home, port: int | None) -> None:
    databases = private_databases(home)
    application: list[Server] = [] if port is None else [Web(home, port), Worker(home)]
    migration = Migration(home)
    with ExitStack() as stack:
        stack.callback(shutil.rmtree, home.sockets, ignore_errors=True)
        for process in (*databases, migration, *application):
            stack.callback(process.stop)
        stack.callback((home.run / "ready").unlink, missing_ok=True)
        home.sockets.mkdir(mode=0o700)
        if os.geteuid() == 0:
            home.sockets.chmod(0o711)  # PostgreSQL's account must reach its own folder inside
        _start(databases)
        migration.run()
        _start(application)
        _watch(home, [*databases, *application])


def _start(servers: Sequence[Server]) -> None:
    for server in servers:
        server.start()
    for server in servers:
        server.wait_until_ready()


def _watch(home: Home, servers: Sequence[Server]) -> None:
    """Return if the home is deleted, since nothing could find the servers to stop them."""
    ready = home.run / "ready"
    ready.touch()
    starting: set[Server] = set()
    with (home.run / "supervisor.pid").open() as pid_file:
        while os.fstat(pid_file.fileno()).st_nlink:
            for server in servers:
                if server.has_exited():
                    ready.unlink(missing_ok=True)
                    print(f"{time.ctime()}: {server.name} died; restarting it. See {server.log}")
                    server.stop()
                    if server in starting:
                        time.sleep(2)
                    server.start()
                    starting.add(server)
            if starting:
                starting = {server for server in starting if not server.is_ready()}
                if not starting:
                    ready.touch()
            time.sleep(0.1)


def exit_on_stop_signals() -> None:
    """Unwind on the first signal. Later ones must not cut the stopping short."""

    def unwind(*_: object) -> None:
        for number in STOP_SIGNALS:
            signal.signal(number, signal.SIG_IGN)
        sys.exit()

    for number in STOP_SIGNALS:
        signal.signal(number, unwind)


def _stop_when_input_closes() -> None:
    os.read(sys.stdin.fileno(), 1)
    os.kill(os.getpid(), signal.SIGTERM)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--port", type=int, help="without one, only the databases run")
    parser.add_argument("--attached", action="store_true", help="stop when standard input closes")
    arguments = parser.parse_args()
    exit_on_stop_signals()
    if arguments.attached:
        threading.Thread(target=_stop_when_input_closes, daemon=True).start()
    try:
        supervise(Home.current(), arguments.port)
    except ServerError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
