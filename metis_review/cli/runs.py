from pathlib import Path
from typing import Annotated

import typer

from metis_review.cli.output import HELD, Json, report
from metis_review.cli.session import Project, Variants, operator_of

Config = Annotated[Path, typer.Option(help="A YAML or JSON file that names a backend.")]


def add_candidate(name: str, project: Project, config: Config, as_json: Json = False) -> None:
    """Register one exact version of the agent."""
    operator = operator_of(project)
    from metis_review.formats.settings import read_yaml
    from metis_review.runs.actions.registering import register
    from metis_review.runs.models import Candidate
    from pipeline.candidates import parse_config

    digest = register(operator, Candidate, name, read_yaml(config, parse_config)).config_digest
    report({"candidate": name, "digest": digest}, f"{name} is {digest}", as_json)


def add_judge(name: str, project: Project, config: Config, as_json: Json = False) -> None:
    """Register one exact version of a judge."""
    operator = operator_of(project)
    from metis_review.formats.settings import read_yaml
    from metis_review.runs.actions.registering import register
    from metis_review.runs.models import Judge
    from pipeline.judges import parse_config

    digest = register(operator, Judge, name, read_yaml(config, parse_config)).config_digest
    report({"judge": name, "digest": digest}, f"{name} is {digest}", as_json)


def run(
    project: Project,
    candidate: Annotated[str, typer.Option(help="The candidate's name.")],
    wait: Annotated[bool, typer.Option("--wait", help="Show progress until it ends.")] = False,
    variants: Variants = False,
    as_json: Json = False,
) -> None:
    """Have the worker put to a candidate every case that it has not answered."""
    operator = operator_of(project)
    from metis_review.cli.progress import follow
    from metis_review.runs.access import access_candidate
    from metis_review.runs.actions.running import start_run
    from metis_review.runs.models import Attempt, Run
    from metis_review.runs.queries import count_by_outcome, standing

    started = start_run(operator, access_candidate(operator, candidate), variants=variants)
    problems = follow(operator) if wait else []
    started.refresh_from_db()
    made = Attempt.objects.filter(candidate=started.candidate)
    attempts = count_by_outcome(
        standing(made if variants else made.filter(record__synthetic=False))
    )
    problems += [started.held_because] if started.state == Run.State.HELD else []
    value = {"run": started.pk, "state": started.state, "attempts": attempts, "holds": problems}
    counts = ", ".join(f"{count:,} {outcome}" for outcome, count in attempts.items())
    report(value, "\n".join([f"Run {started.pk}: {started.state}. {counts}", *problems]), as_json)
    raise typer.Exit(HELD if problems else 0)


def wait(project: Project, as_json: Json = False) -> None:
    """Return when only people or outside answers are awaited."""
    operator = operator_of(project)
    from metis_review.cli.progress import follow

    problems = follow(operator)
    report({"idle": True, "holds": problems}, "\n".join(problems) or "The worker is done.", as_json)
    raise typer.Exit(HELD if problems else 0)
