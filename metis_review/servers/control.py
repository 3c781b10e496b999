"""Starting and stopping a home's servers from outside."""

import subprocess

from metis_review.locks import holding
from metis_review.servers.processes import Process, ServerError, wait_until
from metis_review.servers.programs import install
from metis_review.servers.supervisor import clear_leftovers, private_databases
from metis_review.servers.web import Web
from metis_review.servers.worker import Worker


class Supervisor(Process):
    name = "supervisor"
    seconds_to_stop = 60.0

    def up(self, port: int | None, *, detach: bool) -> bool:
        """Return once all is ready, and say whether it had to be started.

        Without a port only the databases run. Unless detached, the servers end with this process,
        however it ends.
        """
        self.home.create()
        with holding(self.home.run / "control.lock"):
            if not wait_until(lambda: self._is_ready() or not self.is_running(), 120):
                raise ServerError(f"A server keeps failing. See {self.log}")
            if self.is_running():
                return False
            clear_leftovers(self.home)
            if private_databases(self.home):
                install(self.home)
            self._start(port, detach)
            return True

    def down(self) -> bool:
        """Stop everything, and say whether it was running."""
        if not self.home.run.exists():
            return False
        with holding(self.home.run / "control.lock"):
            was_running = self.is_running()
            self.stop()
            clear_leftovers(self.home)
        return was_running

    def restart_application(self) -> bool:
        """The web server and the worker. False if they do not run under this supervisor."""
        if not self.is_running() or not self.home.url:
            return False
        for server in (Worker(self.home), Web(self.home)):
            server.recycle()
        return wait_until(self._is_ready, 120)

    def wait(self) -> None:
        """Return when the supervisor that was started here has been stopped."""
        if self.child and self.child.wait():
            raise ServerError(f"The supervisor died. See {self.log}")

    def release(self) -> None:
        """Stop what was started here, but not what someone has started since."""
        if self.child and self.child.poll() is None:
            self.stop()
        elif self.child and self.child.returncode:
            with holding(self.home.run / "control.lock"):
                if not self.is_running():
                    clear_leftovers(self.home)

    def _start(self, port: int | None, detach: bool) -> None:
        (self.home.run / "ready").unlink(missing_ok=True)
        self.spawn_module(
            "metis_review.servers.supervisor",
            *([] if port is None else [f"--port={port}"]),
            *([] if detach else ["--attached"]),
            stdin=subprocess.DEVNULL if detach else subprocess.PIPE,
        )
        try:
            # The supervisor gives up on a server that is too slow, but migrations may take long.
            wait_until(lambda: self._is_ready() or self.has_exited(), float("inf"))
            if self.has_exited():
                raise ServerError(self.last_words() or "The servers were stopped as they started.")
        except BaseException:
            self.stop()
            clear_leftovers(self.home)
            raise

    def _is_ready(self) -> bool:
        return (self.home.run / "ready").exists()
