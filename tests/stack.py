"""The real servers and the real command line, in a home that belongs to one test session."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from metis_review.home import Home
from metis_review.servers.control import Supervisor

CHECKOUT = Path(__file__).resolve().parents[1]
METIS = str(Path(sys.executable).with_name("metis"))
FIRST_PORT = 18000


def metis(home, *arguments, input=None):  # noqa: A002
    """Run the command line. The result has `returncode`, `stdout` and `stderr`."""
    return subprocess.run(
        [METIS, *map(str, arguments)],
        env=os.environ | {"METIS_HOME": str(home.path)},
        input=input or "",
        capture_output=True,
        text=True,
        timeout=600,
    )


class Stack:
    def __init__(self):
        """Point this process and its children at a new home. Nothing is started yet."""
        for variable in ("DATABASE_URL", "DATABASE_OWNER_URL", "REDIS_URL", "EMAIL_URL"):
            os.environ.pop(variable, None)
        os.environ["METIS_HOME"] = tempfile.mkdtemp(prefix="metis-test-")
        os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
        os.environ["PYTHONPATH"] = str(CHECKOUT)
        self.home = Home.current()
        self._supervisor = Supervisor(self.home)

    @property
    def url(self):
        return self.home.url

    def metis(self, *arguments, input=None):  # noqa: A002
        return metis(self.home, *arguments, input=input)

    def start_databases(self):
        self._supervisor.up(None, detach=False)

    def start_everything(self):
        self._supervisor.down()
        self._supervisor.up(FIRST_PORT, detach=False)

    def remove(self):
        self._supervisor.down()
        shutil.rmtree(self.home.path)
