"""A command starts quickly because of what it does not load."""

import re
import subprocess
import sys

import pytest

from tests.firm import Firm

HEAVY = {
    "anthropic",
    "cryptography.hazmat",
    "ninja",
    "numpy",
    "onnxruntime",
    "rich",
    "rq",
    "scipy",
}
PAGES = {"metis_review.urls", "metis_review.formats.reading"}
PROGRAM = """
import atexit, sys
from metis_review.cli import main
atexit.register(lambda: print("loaded:", *sys.modules))
main()
"""


def run(*arguments):
    printed = subprocess.check_output([sys.executable, "-c", PROGRAM, *arguments], text=True)
    return re.split("^loaded: ", printed, flags=re.MULTILINE)


@pytest.mark.parametrize(("command", "says"), [("status", "Nobody may"), ("escalations", "state")])
def test_a_command_that_reads_loads_no_page_queue_or_model(committed, command, says):
    firm = Firm()
    firm.ask("a")

    said, loaded = run(command, "--project", firm.slug)

    assert says in said
    assert (HEAVY | PAGES) & set(loaded.split()) == set()


def test_help_needs_no_django():
    assert "django" not in run("--help")[1].split()
