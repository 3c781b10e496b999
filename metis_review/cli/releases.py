from typing import Annotated

import typer

from metis_review.cli.output import FAILED, HELD, Json, report
from metis_review.cli.session import Project, operator_of

EXIT_CODES = {"pass": 0, "fail": FAILED, "hold": HELD}


def check(
    project: Project,
    candidate: Annotated[str, typer.Option(help="The version to check.")],
    development: Annotated[
        bool, typer.Option("--development", help="Only gates 1 and 2, which need no plan.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Say whether a version may be released. Exits with 0 for pass, 1 for fail and 3 for hold."""
    operator = operator_of(project)
    from metis_review.releases.evaluator import up_to_date_gates
    from metis_review.rules.gates import Result, verdict
    from metis_review.runs.access import access_candidate

    gates = up_to_date_gates(
        operator, access_candidate(operator, candidate), development=development
    )
    result = verdict(gates)
    lines = [f"{'Development check (not a release)' if development else 'Release'}: {result}"]
    for number, gate in enumerate(gates, start=1):
        lines.append(f"  {number} {gate.result:<5}{gate.name}. {gate.reason}")
        if gate.result is not Result.PASS:
            lines.append(f"         Next: {gate.next_step}")
    keys = ("name", "result", "reason", "next_step")
    value = {"verdict": result, "gates": [{key: getattr(g, key) for key in keys} for g in gates]}
    report(value, "\n".join(lines), as_json)
    raise typer.Exit(EXIT_CODES[result])
