"""The commands' time and memory, and what a busy worker does to everyone else."""

import time
from collections.abc import Iterator

from benchmarks import corpus, growth, projects
from benchmarks.scale import project
from benchmarks.scale.project import FIELDS, SLUG
from benchmarks.sides import clock
from benchmarks.usage import Usage, usage_of
from metis_review.cli.output import HELD
from metis_review.home import Home

REPEATS = 50  # so that even the smallest run outlasts what is timed beside it


def quick() -> Iterator[tuple[str, Usage]]:
    for name in ("status", "escalations"):
        yield f"`metis {name}`", usage_of(name, "--project", SLUG)


def over_the_whole_project() -> Iterator[tuple[str, Usage]]:
    here = ("--project", SLUG)
    yield "`metis compare`", usage_of("compare", "other", "agent", *here)
    yield "`metis export gold`: a fifth of the cases", usage_of("export", "gold", *here)
    check = ("release", "check", "--candidate", "agent", *here)
    yield "`metis release check`, running the suite", usage_of(*check, status=HELD)
    yield "`metis backup`", usage_of("backup", backup := projects.scratch("backup.zip"))
    backup.unlink()


def on_a_new_project(slug, size) -> Iterator[tuple[str, Usage]]:
    """Imported for real, so that its ledger covers it. It leaves the worker much to do."""
    projects.create(slug, FIELDS)
    project.add_a_candidate_to_run(slug)
    here, count = ("--project", slug), size // FIELDS
    records = corpus.write_lines(projects.scratch("records.jsonl"), corpus.records(count))
    outputs = corpus.write_lines(projects.scratch("outputs.jsonl"), corpus.outputs(count))
    yield "`metis import records`: all of them", usage_of("import", "records", records, *here)
    answers = ("import", "outputs", outputs, "--candidate", "agent", *here)
    yield "`metis import outputs`: a tenth of the cases", usage_of(*answers)
    yield "`metis ledger verify`, after those imports", usage_of("ledger", "verify", *here)
    run = ("run", "--candidate", "recorded", "--repeats", REPEATS, *here)
    yield "`metis run`, to start it", usage_of(*run)


def seconds_to_act_on_a_rating(turn):
    """Until the worker has raised its signal, and the controller has made a pass since."""
    from metis_review.accounts.models import Project
    from metis_review.escalations.models import Cursor
    from metis_review.ledger.queries import entries
    from metis_review.work.queries import outstanding

    project_id = Project.objects.get(slug=SLUG).pk
    rating = {"record": f"r{turn}", "field": "f2", "verdict": "reject"}
    projects.load(SLUG, "ratings", [rating], "--candidate", "other", "--judge", "judge")
    began = time.perf_counter()
    while outstanding(project_id).filter(kind="examine").exists():
        time.sleep(0.05)
    news = entries(project_id).filter(action__in=["ratings.imported", "signals.raised"])[0]
    while Cursor.objects.get(project=project_id).advanced < news.sequence:
        time.sleep(0.05)
    return time.perf_counter() - began


def worker_megabytes():
    return clock.memory_mib(int((Home.current().run / "worker.pid").read_text()))


def abandon(slug):
    """Finishing its run and checking every answer would take hours."""
    with growth.superuser() as database:
        its = "project_id = (SELECT id FROM accounts_project WHERE slug = %s)"
        cancel = f"UPDATE runs_run SET state = 'cancelled' WHERE state = 'running' AND {its}"
        if not database.execute(cancel, [slug]).rowcount:
            raise RuntimeError("The run ended too soon to keep the worker busy.")
        while database.execute(f"DELETE FROM work_owedwork WHERE {its}", [slug]).rowcount:
            time.sleep(1)  # a job in hand may owe another
