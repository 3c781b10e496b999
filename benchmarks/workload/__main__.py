"""uv run python -m benchmarks.workload [SEED]

Prints a table, and exits with 1 if the team was overloaded, stuck, or not repaid for its rulings.
"""

import random
import sys
from unittest.mock import patch

import django

from tests.stack import Stack

COLUMNS = (
    *("Version", "Required", "Optional", "Admission", "Busiest week: paralegal, attorney"),
    *("Verdict", "On day", "Escalations", "Holds met"),
)


def main(seed):
    from benchmarks.workload.fortnights import faults_in, simulate

    _print_row(COLUMNS)
    _print_row(["---"] * len(COLUMNS))
    fortnights = []
    for each in simulate(seed):
        fortnights.append(each)
        _print_row(_cells(each))
    faults = list(dict.fromkeys(faults_in(fortnights)))
    print("", *faults or ["The team kept up."], sep="\n")
    return bool(faults)


def _cells(fortnight):
    weeks = fortnight.weeks
    paralegal = max(minutes for w in weeks for name, minutes in w.items() if name != "attorney")
    return (
        fortnight.version,
        *(f"{fortnight.minutes[kind]:,}" for kind in ("required", "optional", "admission")),
        f"{paralegal}, {max(week['attorney'] for week in weeks)}",
        fortnight.verdict,
        fortnight.ready_on or "never",
        ", ".join(f"{count} {stage}" for stage, count in fortnight.endings.most_common()),
        ", ".join(sorted(fortnight.holds_met)) or "none",
    )


def _print_row(cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


if __name__ == "__main__":
    seed, stack = int(sys.argv[1]) if sys.argv[1:] else 0, Stack()
    django.setup()
    # The product draws audits, second opinions and batches by lot. Here the lots have a seed too.
    lots = random.Random(seed)
    seeded = {"random": lots.random, "getrandbits": lots.getrandbits}
    try:
        stack.start_databases()
        with patch.multiple(random.SystemRandom, **seeded):
            sys.exit(main(seed))
    finally:
        stack.remove()
