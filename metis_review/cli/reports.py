import sys
from typing import Annotated, Literal

import typer

from metis_review.cli.output import FAILED, Json, report
from metis_review.cli.session import Project, Variants, connect, operator_of

Kind = Literal[
    "records", "outputs", "signals", "variants", "questions", "decisions", "gold", "ledger"
]


def status(project: Project, variants: Variants = False, as_json: Json = False) -> None:
    """Count what a project holds, and say what is blocked."""
    operator = operator_of(project)
    from metis_review.reports.status import status

    value = status(operator, variants=variants)
    counts = [(name, count) for name, count in value.items() if isinstance(count, int)]
    lines = [f"{name.replace('_', ' '):16}{count:>10,}" for name, count in counts]
    lines += [f"\n{hold['what']} {hold['remedy']}" for hold in value["hold_details"]]
    report(value, "\n".join(lines), as_json)


def export(
    kind: Kind,
    project: Project,
    candidate: Annotated[
        str | None, typer.Option(help="Only this one's outputs or signals.")
    ] = None,
    variants: Variants = False,
    as_json: Json = False,
) -> None:
    """Print JSON Lines, with or without --json. Sealed matters are never included."""
    operator = operator_of(project)
    import pydantic_core

    from metis_review.reports.exports import Selection, export
    from metis_review.runs.access import access_candidate

    selection = Selection(access_candidate(operator, candidate) if candidate else None, variants)
    for row in export(operator, kind, selection):
        sys.stdout.buffer.write(pydantic_core.to_json(row) + b"\n")


def verify_ledger(
    project: Annotated[str | None, typer.Option(help="Only this project's chain.")] = None,
    as_json: Json = False,
) -> None:
    """Check the hash chain, and every row that it vouches for."""
    connect()
    from metis_review.ledger.verification import verify

    result = verify(operator_of(project).project_id if project else None)
    value = {"ok": result.ok, "entries": result.entries, "problems": result.problems}
    text = "\n".join(result.problems) or f"The ledger verifies: {result.entries:,} entries."
    report(value, text, as_json)
    raise typer.Exit(0 if result.ok else FAILED)
