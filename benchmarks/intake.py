"""Times imports through the real command line: `uv run python -m benchmarks.intake [RECORDS]`.

Processor time is given too, the command's and PostgreSQL's, since a busy machine alters it less.
It needs Linux.
"""

import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

from benchmarks import corpus, projects
from benchmarks.files import PAGES, contract
from benchmarks.installation import METIS, metis, temporary_installation
from benchmarks.reviewer import signed_in
from metis_review.home import Home

VISITS = 30


def database_seconds():
    """Of the connections that have ended, which the server has collected."""
    time.sleep(1)
    [pid_file] = Home.current().path.rglob("postmaster.pid")
    counts = Path("/proc", pid_file.read_text().split()[0], "stat").read_text().split()
    return (int(counts[15]) + int(counts[16])) / os.sysconf("SC_CLK_TCK")


def timed(name, count, *arguments):
    before, started = database_seconds(), time.perf_counter()
    command = subprocess.Popen([METIS, *map(str, arguments)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(command.pid, 0)
    wall = time.perf_counter() - started
    assert status == 0
    ours, theirs = usage.ru_utime + usage.ru_stime, database_seconds() - before
    print(
        f"{name:34} {wall:6.1f} s, {count / wall:6,.0f} a second; processor {ours:5.1f} s "
        f"+ {theirs:5.1f} s in PostgreSQL; {usage.ru_maxrss // 1024} MB",
        flush=True,
    )


def time_records(slug, count, *options):
    projects.create(slug)
    path = corpus.write_lines(projects.scratch("records.jsonl"), corpus.records(count))
    for again in ("", ", again"):
        name = f"{count:,} records {' '.join(options)}".strip() + again
        timed(name, count, "import", "records", path, "--project", slug, *options)


def time_page(name, client, url):
    seconds = []
    for _ in range(VISITS):
        started = time.perf_counter()
        assert client.get(url).status_code == 200
        seconds.append(time.perf_counter() - started)
    print(f"{name:34} {statistics.median(seconds) * 1000:6.1f} ms, median", flush=True)


def time_long_pdf():
    (pdf := projects.scratch("r0.pdf")).write_bytes(contract())
    (short := projects.scratch("r0.txt")).write_text(next(corpus.texts(1)))
    for slug, path in (("long", pdf), ("short", short)):
        projects.create(slug)
        projects.add_user(slug, "paralegal", "paralegal")
        name = f"a PDF of {PAGES} pages" if path == pdf else "a record of 2 KB"
        timed(name, 1, "import", "records", path, "--project", slug)
        case, agent = {"record": path.name, "field": "f0"}, ("--candidate", "agent")
        projects.load(slug, "outputs", [case | {"label": "supported"}], *agent)
        projects.load(slug, "ratings", [case | {"verdict": "reject"}], *agent, "--judge", "judge")
        metis("wait", "--project", slug)
        client = signed_in(Home.current().url, "paralegal")
        assert "Lock my answer" in client.get(f"/p/{slug}/review/").text
        time_page("  its review screen", client, f"/p/{slug}/review/")


def main(count):
    time_long_pdf()
    time_records("plain", count)
    projects.add_user("plain", "custodian", "custodian")
    client = signed_in(Home.current().url, "custodian")
    for page in ("matters/", "matters/?q=r99", "matters/?partition=production", "import/"):
        time_page(f"  {page}", client, f"/p/plain/{page}")
    time_records("split", count, "--seal", "0.2")


if __name__ == "__main__":
    with temporary_installation():
        main(int(sys.argv[1]) if sys.argv[1:] else 50_000)
