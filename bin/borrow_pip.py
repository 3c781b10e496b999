"""Run pip on a Python that has none, as Debian's often has not. pip runs from its own wheel."""

import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.parse import urljoin
from urllib.request import Request, urlopen

# The last release that runs on every Python that might be called python3.
WHEEL = "pip-25.0.1-py3-none-any.whl"
LOCKED = (Path(__file__).parent.parent / "uv.lock").read_text()
# Unless the user names an index, it is the one from which uv will take everything else.
REGISTRY = os.environ.get("PIP_INDEX_URL") or re.findall(r'registry = "(.+?)"', LOCKED)[0]
INDEX = REGISTRY.rstrip("/") + "/pip/"

request = Request(INDEX, headers={"Accept": "application/vnd.pypi.simple.v1+json"})
files = json.load(urlopen(request, timeout=60))["files"]
url = next(file["url"] for file in files if file["filename"] == WHEEL)
with tempfile.NamedTemporaryFile(suffix=".whl") as wheel:
    wheel.write(urlopen(urljoin(INDEX, url), timeout=60).read())
    wheel.flush()
    sys.exit(subprocess.call([sys.executable, f"{wheel.name}/pip", *sys.argv[1:]]))
