"""The web server, on loopback."""

import os
import socket
from contextlib import closing
from http.client import HTTPConnection, HTTPException

from metis_review.home import Home
from metis_review.servers.processes import ServerError
from metis_review.servers.server import Server

HOST = "127.0.0.1"
LAST_PORT = 65535
# Each thread may keep a database connection, and PostgreSQL allows 100.
THREADS = 8
PROCESSES = os.environ.get("METIS_WEB_PROCESSES", "2")


def arguments(host: str, port: int, processes: int | str) -> list[str]:
    return [
        "granian",
        "--interface=wsgi",
        f"--host={host}",
        f"--port={port}",
        f"--workers={processes}",
        f"--blocking-threads={THREADS}",
        "--workers-kill-timeout=2",
        "--no-ws",
        "metis_review.servers.wsgi:application",
    ]


class Web(Server):
    name = "web"

    def __init__(self, home: Home, port: int = 0) -> None:
        super().__init__(home)
        self.port = port
        self._reservation: socket.socket | None = None

    def start(self) -> None:
        self.reserve_port()
        (self.home.run / "url").write_text(f"http://{HOST}:{self.port}")
        self.spawn_module(*arguments(HOST, self.port, PROCESSES))

    def is_ready(self) -> bool:
        try:
            with closing(HTTPConnection(HOST, self.port, timeout=10)) as connection:
                connection.request("GET", "/health/live")
                connection.getresponse().read()
        except (OSError, HTTPException):
            return False
        return True

    def reserve_port(self) -> None:
        """Granian would share a port with another granian, so a free one is reserved for it.

        The reservation is the UDP port of the same number. Only one process can have that, and it
        covers the moments in which the web server is not yet listening.
        """
        if self._reservation:
            return
        for port in range(self.port, LAST_PORT + 1):
            reservation = socket.socket(type=socket.SOCK_DGRAM)
            try:
                reservation.bind((HOST, port))
                socket.create_server((HOST, port)).close()
            except OSError:
                reservation.close()
            else:
                self.port, self._reservation = port, reservation
                return
        raise ServerError(f"No port from {self.port} on is free. Give a lower one with --port.")
