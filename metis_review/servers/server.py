from abc import ABC, abstractmethod

from metis_review.servers.processes import Process, wait_until


class Server(Process, ABC):
    """A process that the supervisor keeps running."""

    seconds_to_start = 120.0

    @abstractmethod
    def start(self) -> None: ...

    @abstractmethod
    def is_ready(self) -> bool: ...

    def wait_until_ready(self) -> None:
        settled = wait_until(lambda: self.has_exited() or self.is_ready(), self.seconds_to_start)
        if not settled or self.has_exited():
            raise self.failure()
