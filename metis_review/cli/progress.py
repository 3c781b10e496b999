import time

from rich.console import Console

from metis_review.accounts.actor import Actor
from metis_review.escalations.actions.waking import wake
from metis_review.runs.models import Run
from metis_review.work.queries import failed, outstanding

POLL_SECONDS = 0.1
LOG_EVERY_SECONDS = 5


def follow(actor: Actor) -> list[str]:
    """Shows progress until the worker owes the project nothing. Returns what it gave up on."""
    console = Console(stderr=True, markup=False, highlight=False)
    logged_at = 0.0
    with console.status("") as line:
        while jobs := _owed(actor):
            text = _progress(actor) or f"{jobs:,} jobs to go"
            line.update(text)
            if not console.is_terminal and time.monotonic() - logged_at > LOG_EVERY_SECONDS:
                console.print(text)
                logged_at = time.monotonic()
            time.sleep(POLL_SECONDS)
    errors = failed(actor.project_id).values_list("kind", "error").distinct()
    return [f"The worker gave up on “{kind}”: {error}" for kind, error in errors]


def _owed(actor: Actor) -> int:
    """The controller may have more to do once everything else is done."""
    jobs = outstanding(actor.project_id)
    return jobs.count() or wake(actor.project_id) or jobs.count()


def _progress(actor: Actor) -> str:
    runs = Run.objects.filter(project=actor.project, state=Run.State.RUNNING)
    rows = runs.values_list("candidate__name", "done", "total")
    return "; ".join(f"{name}: {done:,} of {total:,} cases" for name, done, total in rows)
