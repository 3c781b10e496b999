import sys
from pathlib import Path
from typing import Annotated

import typer

from metis_review.cli.output import Json, report
from metis_review.cli.session import Project, connect, operator_of
from metis_review.errors import BadInputError


def create(
    project: Annotated[str, typer.Argument(help="A short name, for addresses and commands.")],
    rubric: Annotated[Path, typer.Option(help="A YAML or JSON file. It counts as approved.")],
    as_json: Json = False,
) -> None:
    """Create a project, with a candidate and a judge named `local`."""
    connect()
    from metis_review.formats.settings import read_yaml
    from metis_review.workflows.projects import create_project
    from pipeline.rubric import Rubric

    parsed = read_yaml(rubric, Rubric.model_validate)
    create_project(project, parsed)
    fields = len(parsed.fields)
    report({"project": project, "fields": fields}, f"Created {project}: {fields} fields.", as_json)


def add_user(
    name: str,
    project: Project,
    role: Annotated[
        list[str],
        typer.Option(
            help="paralegal, attorney, developer, custodian, admin or auditor. Repeatable."
        ),
    ],
    password_stdin: Annotated[
        bool, typer.Option("--password-stdin", help="Set their password from standard input.")
    ] = False,
    email: Annotated[str, typer.Option(help="Where their digest goes.")] = "",
    as_json: Json = False,
) -> None:
    """Add a person to a project, or give them another role in it."""
    operator = operator_of(project)
    from metis_review.accounts.actions import enrol
    from metis_review.rules.authority import Role

    if unknown := [each for each in role if each.lower() not in list(Role)]:
        raise BadInputError(f"There is no role “{unknown[0]}”. The roles are {', '.join(Role)}.")
    password = sys.stdin.readline().rstrip("\r\n") if password_stdin else None
    member = enrol(operator, name, [Role(each.lower()) for each in role], password, email)
    value = {"user": member.user.username, "project": project, "roles": member.roles}
    report(value, f"{name} is in {project} as {', '.join(member.roles)}.", as_json)
