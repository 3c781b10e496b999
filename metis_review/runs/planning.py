"""What a run would do and cost. Nothing here is saved."""

from collections.abc import Iterable

from django.db.models import Max

from metis_review.accounts.actor import Actor
from metis_review.errors import BadInputError
from metis_review.records.models import Record
from metis_review.rubrics.queries import current_rubric, field_named
from metis_review.runs import costs
from metis_review.runs.destinations import check_destination
from metis_review.runs.models import Candidate, Judge, Machine, Run
from metis_review.runs.scope import records_of
from metis_review.runs.tasks import task_of

MOST_REPEATS = 100
MOST_CASES_COUNTED_AT_ONCE = 10_000

Cases = Iterable[tuple[int, str]]


def check_runnable(actor: Actor, machine: Machine) -> None:
    noun = type(machine).__name__.lower()
    if machine.settings is None:
        made = "ratings" if isinstance(machine, Judge) else "outputs"
        raise BadInputError(
            f"“{machine.name}” has no config, so it cannot be run here. Import its {made}."
        )
    if machine.outdated:
        raise BadInputError(
            f"The prompts or code behind “{machine.name}” have changed since it was registered, "
            f"so what would run is another version. Register it under a new name: on the {noun}'s "
            f"page, or with `metis {noun} add`."
        )
    check_destination(actor, machine.settings.destination)


def check_choices(
    actor: Actor, candidate: Candidate, rival: Candidate | None, repeats: int
) -> None:
    if not 1 <= repeats <= MOST_REPEATS:
        raise BadInputError(f"Ask for between 1 and {MOST_REPEATS} attempts on each case.")
    if rival == candidate:
        raise BadInputError("Choose two different candidates.")
    if not Record.objects.filter(project=actor.project).exists():
        raise BadInputError("This project has no records to run. Import some first.")


def plan_run(
    actor: Actor,
    candidate: Candidate,
    *,
    judge: Judge | None = None,
    rival: Candidate | None = None,
    cases: Cases | None = None,
    variants: bool = False,
    repeats: int = 1,
    both_orders: bool = False,
    in_haste: bool = False,
) -> Run:
    """`in_haste` leaves the cases of a large project uncounted."""
    check_choices(actor, candidate, rival, repeats)
    version = current_rubric(actor)
    chosen = {(record_id, field_named(version.rubric, name).id) for record_id, name in cases or ()}
    last = Record.objects.filter(project=actor.project).aggregate(last=Max("id"))["last"]
    run = Run(
        project=actor.project,
        candidate=candidate,
        judge=judge,
        rival=rival,
        rubric=version,
        cases=[list(case) for case in sorted(chosen)],
        variants=variants,
        repeats=repeats,
        last_record_id=last,
    )
    if both_orders:
        run.swap_share = 1
    if cases is not None and not chosen:
        raise BadInputError("Choose at least one case.")
    if chosen and records_of(run).count() != len({record_id for record_id, _ in chosen}):
        raise BadInputError("Some of the chosen records are not in this project, or are sealed.")
    most = MOST_CASES_COUNTED_AT_ONCE // len(version.rubric.fields)
    run.counted = not (in_haste and not chosen and records_of(run)[most:].exists())
    price(run, task_of(run).count() if run.counted else 0)
    return run


def price(run: Run, cases: int) -> None:
    run.total = cases
    run.estimate = round(costs.estimate(run), 8)
    run.budget = costs.usual_budget(run, run.estimate)
