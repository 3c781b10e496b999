from pathlib import Path
from typing import Annotated, Literal

import typer

from metis_review.cli.imports import report_import
from metis_review.cli.output import Json, report
from metis_review.cli.session import Project, operator_of


def results(
    file: Path,
    project: Project,
    candidate: Annotated[
        str, typer.Option(help="Whose answers these are. By default, as the file names them.")
    ] = "",
    fields: Annotated[
        list[str] | None,
        typer.Option("--map", metavar="COLUMN=FIELD", help="The field that a column answers."),
    ] = None,
    labels: Annotated[
        list[str] | None,
        typer.Option("--label", metavar="COLUMN:VALUE=LABEL", help="The label for a value."),
    ] = None,
    partition: Literal["development", "production"] = "development",
    preview: Annotated[
        bool, typer.Option("--preview", help="Say what the file holds, and import nothing.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Import results from Label Studio, promptfoo, Inspect, Langfuse or OpenTelemetry."""
    operator = operator_of(project)
    from metis_review.formats.tools.fields import Fit
    from metis_review.formats.tools.previews import Preview
    from metis_review.formats.tools.reading import read_results
    from metis_review.records.models import Partition
    from metis_review.rubrics.queries import current_rubric
    from metis_review.workflows.other_tools import import_results

    fit, found = Fit.written_as(fields or [], labels or []), read_results(file)
    if preview:
        seen = Preview.of(found, current_rubric(operator).rubric)
        lines = [
            f"{seen.tool}: {seen.records:,} records, {seen.answers:,} machine answers, "
            f"{seen.labels:,} labels by people.",
            *(f"{c.name} → {c.field or '(no field)'}: {c.examples}" for c in seen.columns),
            *seen.notes,
        ]
        report(seen.model_dump(), "\n".join(lines), as_json)
        return
    report_import(
        lambda: import_results(operator, found, fit, candidate, Partition(partition)), as_json
    )
