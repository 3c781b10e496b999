"""The time and the memory that one command takes."""

import subprocess
import sys
import time
from typing import NamedTuple

from benchmarks.installation import METIS

# A child's peak memory starts at its parent's, so a small process starts the command.
STARTER = """
import resource, subprocess, sys
status = subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL).returncode
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(status, usage.ru_utime, usage.ru_maxrss)
"""


class Usage(NamedTuple):
    seconds: float
    processor: float
    megabytes: float


def usage_of(*arguments, status=0):
    began = time.perf_counter()
    starter = [sys.executable, "-c", STARTER, METIS, *map(str, arguments)]
    ended, processor, kilobytes = subprocess.check_output(starter).split()
    if int(ended) != status:
        raise RuntimeError(f"metis {arguments} ended with status {int(ended)}.")
    return Usage(time.perf_counter() - began, float(processor), int(kilobytes) / 1024)
