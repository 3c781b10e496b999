"""A running installation in a temporary home, driven through the real command line."""

import json
import os
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

METIS = Path(sys.executable).with_name("metis")


def metis(*arguments, stdin="", check=True):
    """Each JSON line that the command printed."""
    command = [METIS, *map(str, arguments), "--json"]
    done = subprocess.run(command, input=stdin, stdout=subprocess.PIPE, text=True, check=check)
    return [json.loads(line) for line in done.stdout.splitlines()]


@contextmanager
def temporary_installation(port=18700):
    with tempfile.TemporaryDirectory(prefix="metis-benchmark-") as home:
        os.environ["METIS_HOME"] = home
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # as bin/metis does
        try:
            metis("up", "--detach", "--port", port)
            yield metis
        finally:
            metis("down")
