import sys
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from metis_review.cli.output import HELD, Json, report
from metis_review.cli.session import Project, Variants, operator_of

if TYPE_CHECKING:
    from metis_review.accounts.actor import Actor
    from metis_review.runs.models import Run

Config = Annotated[Path, typer.Option(help="A YAML or JSON file that names a backend.")]
CandidateName = Annotated[str, typer.Option("--candidate", help="The candidate's name.")]
Wait = Annotated[bool, typer.Option("--wait", help="Show progress until it ends.")]
Budget = Annotated[
    float | None,
    typer.Option(help="The most that the run may spend, in US dollars. It resumes a held run."),
]


def add_candidate(name: str, project: Project, config: Config, as_json: Json = False) -> None:
    """Register one exact version of the agent, and allow the address that it names."""
    operator = operator_of(project)
    from metis_review.formats.settings import read_yaml
    from metis_review.runs.actions.registering import register_and_allow
    from metis_review.runs.models import Candidate
    from pipeline.candidates import parse_config

    added = register_and_allow(operator, Candidate, name, read_yaml(config, parse_config))
    digest = added.config_digest
    report({"candidate": name, "digest": digest}, f"{name} is {digest}", as_json)


def add_judge(name: str, project: Project, config: Config, as_json: Json = False) -> None:
    """Register one exact version of a judge, and allow the address that it names."""
    operator = operator_of(project)
    from metis_review.formats.settings import read_yaml
    from metis_review.runs.actions.registering import register_and_allow
    from metis_review.runs.models import Judge
    from pipeline.judges import parse_config

    digest = register_and_allow(
        operator, Judge, name, read_yaml(config, parse_config)
    ).config_digest
    report({"judge": name, "digest": digest}, f"{name} is {digest}", as_json)


def run(
    project: Project,
    candidate: CandidateName,
    wait: Wait = False,
    variants: Variants = False,
    judge: Annotated[
        list[str] | None, typer.Option(help="A judge that then rates the answers. Repeatable.")
    ] = None,
    repeats: Annotated[int, typer.Option(help="Attempts to have on each case.")] = 1,
    budget: Budget = None,
    as_json: Json = False,
) -> None:
    """Have the worker put to a candidate every case that it has not answered."""
    operator = operator_of(project)
    from metis_review.runs.access import access_candidate, access_judge
    from metis_review.runs.actions.running import start_run
    from metis_review.runs.models import Attempt
    from metis_review.runs.queries import count_by_outcome, standing

    started = start_run(
        operator,
        access_candidate(operator, candidate),
        variants=variants,
        repeats=repeats,
        budget=_dollars(budget),
        judges=[access_judge(operator, name) for name in judge or ()],
    )
    problems = _follow(operator, started, wait)
    made = Attempt.objects.filter(candidate=started.candidate)
    real = made if variants else made.filter(record__synthetic=False)
    _report(started, "attempts", count_by_outcome(standing(real)), problems, as_json)


def run_judge(
    name: str,
    project: Project,
    candidate: CandidateName,
    rival: Annotated[
        str | None, typer.Option(help="Weigh the answers against this candidate's.")
    ] = None,
    both_orders: Annotated[
        bool, typer.Option("--both-orders", help="Show every pair both ways, not one in five.")
    ] = False,
    wait: Wait = False,
    variants: Variants = False,
    budget: Budget = None,
    as_json: Json = False,
) -> None:
    """Have the worker put to a judge every answer that it has not seen."""
    operator = operator_of(project)
    from metis_review.runs.access import access_candidate, access_judge
    from metis_review.runs.actions.running import start_judging

    started = start_judging(
        operator,
        access_judge(operator, name),
        access_candidate(operator, candidate),
        rival=access_candidate(operator, rival) if rival else None,
        both_orders=both_orders,
        variants=variants,
        budget=_dollars(budget),
    )
    problems = _follow(operator, started, wait)
    sides = {"first": started.candidate.name, "second": started.rival and started.rival.name}
    verdicts = {sides.get(key) or key: count for key, count in started.results.items()}
    _report(started, "verdicts", verdicts, problems, as_json)


def _dollars(given: float | None) -> Decimal | None:
    return None if given is None else Decimal(str(given))


def _follow(operator: "Actor", run: "Run", wait: bool) -> list[str]:
    from metis_review.cli.progress import follow
    from metis_review.runs.forecast import forecast
    from metis_review.runs.models import Judge

    for part in forecast(run, Judge.objects.filter(pk__in=run.then_judges)).parts:
        if part.estimate:
            sums = f"about ${part.estimate:,.2f}, within a budget of ${part.budget:,.2f}"
            typer.echo(f"{part.title}: {sums}.", err=True)
    problems = follow(operator) if wait else []
    run.refresh_from_db()
    return [*problems, run.held_because] if run.held_because else problems


def _report(run: "Run", what: str, counts: dict[str, int], holds: list[str], as_json: bool) -> None:
    value = {"run": run.pk, "state": run.state, what: counts, "holds": holds}
    sums = {name: float(getattr(run, name)) for name in ("estimate", "budget", "spent")}
    words = ", ".join(f"{count:,} {name}" for name, count in counts.items())
    report(value | sums, "\n".join([f"Run {run.pk}: {run.state}. {words}", *holds]), as_json)
    raise typer.Exit(HELD if holds else 0)


def audit_log(
    project: Project,
    candidate: CandidateName,
    run: Annotated[int | None, typer.Option(help="Only this run's attempts.")] = None,
    as_json: Json = False,
) -> None:
    """Print every step of a candidate's attempts as JSON Lines, with or without --json."""
    operator = operator_of(project)
    from metis_review.errors import BadInputError
    from metis_review.runs import audit_log
    from metis_review.runs.access import access_candidate, project_runs
    from metis_review.runs.models import Attempt

    found = access_candidate(operator, candidate)
    attempts = Attempt.objects.filter(candidate=found)
    if run is not None:
        if not project_runs(operator).filter(pk=run, candidate=found).exists():
            raise BadInputError(f"“{candidate}” has no run {run}.")
        attempts = attempts.filter(run=run)
    sys.stdout.writelines(audit_log.audit_log(operator, attempts))


def wait(project: Project, as_json: Json = False) -> None:
    """Return when only people or outside answers are awaited."""
    operator = operator_of(project)
    from metis_review.cli.progress import follow

    problems = follow(operator)
    report({"idle": True, "holds": problems}, "\n".join(problems) or "The worker is done.", as_json)
    raise typer.Exit(HELD if problems else 0)
