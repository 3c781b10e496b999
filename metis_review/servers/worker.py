from pathlib import Path

from metis_review.servers.server import Server


class Worker(Server):
    name = "worker"

    def start(self) -> None:
        self._ready_file.unlink(missing_ok=True)
        self.spawn_module("metis_review.jobs", "--ready-file", self._ready_file)

    def is_ready(self) -> bool:
        return self._ready_file.exists()

    @property
    def _ready_file(self) -> Path:
        return self.home.run / "worker.ready"
