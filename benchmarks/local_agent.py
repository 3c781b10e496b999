"""Runs the local candidate on the public agreements through the worker, and scores it.

uv run python -m benchmarks.local_agent
"""

import json
import time
from collections import Counter, defaultdict

from benchmarks.installation import temporary_installation
from tests.shared import SHARED

NDA = SHARED / "nda"
PROJECT = ("--project", "nda")


def main():
    with temporary_installation() as metis:
        metis("project", "create", "nda", "--rubric", NDA / "rubric.yaml")
        metis("import", "records", NDA / "records.jsonl", *PROJECT)
        began = time.perf_counter()
        (run,) = metis("run", *PROJECT, "--candidate", "local", "--wait")
        seconds = time.perf_counter() - began
        answers = metis("export", "outputs", *PROJECT, "--candidate", "local")

    labels = [json.loads(line) for line in (NDA / "labels.jsonl").read_text().splitlines()]
    given = {(a["record"], a["field"]): a["label"] for a in answers if a["repeat"] == 1}
    by_field = defaultdict(Counter)
    for label in labels:
        by_field[label["field"]][label["label"]] += 1
    right = sum(given[label["record"], label["field"]] == label["label"] for label in labels)
    commonest = sum(max(counts.values()) for counts in by_field.values())

    print(f"{run['attempts']} in {seconds:.0f} s")
    for name, count in (("local candidate", right), ("commonest label", commonest)):
        print(f"{name}: {count} of {len(labels)} ({count / len(labels):.1%})")


if __name__ == "__main__":
    main()
