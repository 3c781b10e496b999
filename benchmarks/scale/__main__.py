"""Pages, forms, the API and the commands, as one project grows.

uv run python -m benchmarks.scale [CASES ...]

It prints the tables of docs/performance.md, and every single timing on standard error.
It ends with status 1 if any request took over 300 ms.
"""

import sys
from collections import defaultdict

from benchmarks import growth, projects
from benchmarks.installation import temporary_installation
from benchmarks.reviewer import Reviewer, signed_in
from benchmarks.scale import api, commands, forms, pages, project
from benchmarks.scale.project import SLUG
from benchmarks.sides import clock
from metis_review.cli.session import load_django
from metis_review.home import Home

SIZES = (1000, 100_000, 1_000_000)
SLOWEST_MS = 300
OWN_ROWS = {
    "home": "Home",
    "review": "Opening the review screen",
    "team": "Team figures",
    "release": "A release",
    "audit": "An audit",
    "gold, filtered": "Gold, by any filter",
    "GET status": "`GET /api/v1/status`",
}


class Results:
    def __init__(self):
        self.requests = defaultdict(lambda: defaultdict(float))  # by row and size
        self.others = defaultdict(dict)

    def add_requests(self, size, kind, timings):
        for name, seconds in timings:
            print(f"{size:>9,} {kind:9} {name:32} {1000 * seconds:6,.0f} ms", file=sys.stderr)
            row = self.requests[OWN_ROWS.get(name, f"The slowest other {kind}")]
            row[size] = max(row[size], 1000 * seconds)

    def add_commands(self, size, usages):
        for name, used in usages:
            self.add(size, name, f"{used.seconds:.1f} s, {used.megabytes:.0f} MB")

    def add(self, size, name, cell):
        print(f"{size:>9,} {name}: {cell}", file=sys.stderr)
        self.others[name][size] = cell

    def print(self, sizes):
        rows = sorted(self.requests.items(), key=lambda row: row[0].startswith("The slowest"))
        in_ms = {name: {size: _cell(ms) for size, ms in row.items()} for name, row in rows}
        for corner, table in (("Milliseconds", in_ms), ("", self.others)):
            print(f"\n| {corner} | {' | '.join(f'{size:,} cases' for size in sizes)} |")
            print("|---" * (1 + len(sizes)) + "|")
            for name, row in table.items():
                print(f"| {name} | {' | '.join(row[size] for size in sizes)} |")

    @property
    def slowest_ms(self):
        return max(ms for row in self.requests.values() for ms in row.values())


def _cell(ms):
    return f"{ms:,.0f}" if ms <= SLOWEST_MS else f"**{ms:,.0f}**"


def measure(results, size, turn):
    clients = {name: signed_in(Home.current().url, name) for name in project.TEAM}
    reached = {name: pages.reached_by(client) for name, client in clients.items()}
    # Meanwhile the worker indexes the copies, and counts the figures that those pages asked for.
    results.add_commands(size, commands.over_the_whole_project())
    project.wait()
    results.add(size, "The reviewer's cycle", _cycle(f"calm-{size}"))
    project.wait()
    results.add_commands(size, commands.quick())
    results.add_requests(size, "API route", api.timed(api.program_of(clients["developer"]), turn))
    results.add_requests(size, "page", pages.timed(clients, reached))
    results.add_requests(size, "form", forms.timed(clients, reached, turn))

    results.add_commands(size, commands.on_a_new_project(busy := f"busy-{size}", size))
    results.add(size, "The cycle, during that run", _cycle(f"jostled-{size}"))
    acted = commands.seconds_to_act_on_a_rating(turn)
    results.add(size, "Acting on a new rating, during that run", f"{acted:.1f} s")
    results.add(size, "The worker, during that run", f"{commands.worker_megabytes():.0f} MB")
    commands.abandon(busy)


def _cycle(newcomer):
    projects.add_user(SLUG, newcomer, "paralegal")
    cycle = Reviewer(signed_in(Home.current().url, newcomer), SLUG).cycle
    return f"{1000 * clock.median_seconds(cycle, times=40, warm_up=10):.0f} ms"


def main(sizes):
    results, cases = Results(), project.RECORDS * project.FIELDS
    with temporary_installation():
        load_django()
        project.make()
        for turn, size in enumerate(sizes, start=1):
            project.wait()
            growth.multiply(SLUG, size // cases)
            measure(results, cases := size, turn)
    results.print(sizes)
    return 0 if results.slowest_ms <= SLOWEST_MS else 1


if __name__ == "__main__":
    sys.exit(main([int(size) for size in sys.argv[1:]] or SIZES))
