"""The same work on Label Studio and on Metis Review, in turns, with the ratios.

python -m venv VENV && VENV/bin/pip install 'label-studio==1.23.*' gunicorn httpx
uv run python -m benchmarks.side_by_side VENV

It ends with status 1 if a required ratio does not hold.
"""

import statistics
import sys
from collections import defaultdict
from itertools import repeat
from pathlib import Path
from typing import NamedTuple

from more_itertools import roundrobin

from benchmarks.sides import label_studio, ours


class Row(NamedTuple):
    work: str
    unit: str
    required: float
    goal: float

    def ratio(self, theirs, mine):
        return mine / theirs if self.unit.endswith("a second") else theirs / mine

    def cell(self, value):
        return f"{value:,.{0 if value >= 100 else 1 if value >= 10 else 2}f} {self.unit}"


ROWS = {
    "cycle_100000": Row("Cycle, median, 100,000 open items", "ms", 5, 10),
    "cycle_10000": Row("Cycle, median, 10,000", "ms", 3, 5),
    "eight": Row("Eight reviewers at once", "cycles a second", 4, 8),
    "search": Row("Text search in 10,000 records", "ms", 10, 30),
    "export": Row("Export 10,000 answered items", "s", 20, 40),
    "import": Row("Import 100,000 records of 2 KB", "a second", 2, 4),
    "memory": Row("Web processes' memory at work (PSS)", "MiB", 2, 3),
    "first_screen": Row("First review screen in a cold browser", "ms", 4, 8),
}
LARGEST_FIRST_SCREEN = 300  # KB


def in_turns(*sides):
    """Each side's median figures. They take turns, as a shared machine's speed drifts."""
    rounds = [defaultdict(list) for _ in sides]
    for side, (name, value) in roundrobin(*(zip(repeat(n), each) for n, each in enumerate(sides))):
        print(f"{side} {name}: {value:.2f}", file=sys.stderr)
        rounds[side][name].append(value)
    return [{name: statistics.median(each[name]) for name in each} for each in rounds]


def main(venv):
    # Ours first: it fetches PostgreSQL.
    mine, theirs = in_turns(ours.measure(), label_studio.measure(venv))
    print("| Work | Label Studio | Metis Review | Ratio | Required | Goal |\n" + "|---" * 6 + "|")
    held = mine["first_screen_kb"] < LARGEST_FIRST_SCREEN
    for name, row in ROWS.items():
        ratio = row.ratio(theirs[name], mine[name])
        held &= ratio >= row.required
        cells = (row.cell(theirs[name]), row.cell(mine[name]), f"{ratio:.1f}×")
        print(f"| {row.work} | {' | '.join(cells)} | {row.required}× | {row.goal}× |")
    sizes = (f"{side['first_screen_kb']:,.0f} KB" for side in (theirs, mine))
    print(f"| Its download | {' | '.join(sizes)} | | under {LARGEST_FIRST_SCREEN} KB | |")
    print(f"\nThe worker had indexed the import for search {mine['indexing']:.0f} s later.")
    return 0 if held else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).absolute()))
