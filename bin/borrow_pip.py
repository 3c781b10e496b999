"""Run pip on a Python that has none, as Debian's often has not. pip runs from its own wheel."""

import json
import os
import subprocess
import sys
import tempfile
from urllib.parse import urljoin
from urllib.request import Request, urlopen

# The last release that runs on every Python that might be called python3.
WHEEL = "pip-25.0.1-py3-none-any.whl"
NO_PIP = (
    "Metis Review needs uv or pip to install itself, and found neither. Install one "
    "(on Debian, python3-pip), or set PIP_INDEX_URL to the package index that you use."
)
INDEX = (os.environ.get("PIP_INDEX_URL") or sys.exit(NO_PIP)).rstrip("/") + "/pip/"

request = Request(INDEX, headers={"Accept": "application/vnd.pypi.simple.v1+json"})
files = json.load(urlopen(request, timeout=60))["files"]
url = next(file["url"] for file in files if file["filename"] == WHEEL)
with tempfile.NamedTemporaryFile(suffix=".whl") as wheel:
    wheel.write(urlopen(urljoin(INDEX, url), timeout=60).read())
    wheel.flush()
    sys.exit(subprocess.call([sys.executable, f"{wheel.name}/pip", *sys.argv[1:]]))
