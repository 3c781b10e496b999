import sys
from typing import Annotated

import typer

from metis_review.cli.output import Json, report
from metis_review.cli.session import Project, operator_of
from metis_review.errors import BadInputError

COLUMNS = ("id", "field", "tag", "candidate", "scope", "state", "hold")


def escalations(
    project: Project,
    candidate: Annotated[
        str | None, typer.Option(help="For this one, and not for each escalation's newest.")
    ] = None,
    needed: Annotated[
        bool, typer.Option("--needed", help="Print the records that it must answer, as JSON Lines.")
    ] = False,
    as_json: Json = False,
) -> None:
    """List the escalations, each with its scope, its state and what holds it."""
    operator = operator_of(project)
    from metis_review.escalations import exports, queries
    from metis_review.runs.access import access_candidate

    version = access_candidate(operator, candidate) if candidate else None
    if needed:
        if version is None:
            raise BadInputError("Say whose answers are needed, with --candidate.")
        sys.stdout.buffer.writelines(exports.needed_file(operator, version))
        return
    found = (
        queries.inquiries_of(version) if version else queries.latest_inquiries(operator.project_id)
    )
    rows = [exports.summary(operator, each).model_dump() for each in found.order_by("escalation")]
    table = [COLUMNS, *([str(row[name] or "") for name in COLUMNS] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    lines = ("  ".join(map(str.ljust, line, widths)).rstrip() for line in table)
    report(rows, "\n".join(lines) if rows else "No signal has opened an escalation.", as_json)
