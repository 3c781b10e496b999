from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from metis_review.cli.output import BAD_INPUT, Json, refuse, report
from metis_review.cli.session import Project, operator_of

if TYPE_CHECKING:
    from metis_review.accounts.actor import Actor
    from metis_review.formats.lines import Rejection
    from metis_review.records.importing import ImportReport
    from pipeline.rubric import Field

LISTED = 20

CandidateName = Annotated[str, typer.Option("--candidate", help="Whose answers these are.")]
SkipRejected = Annotated[
    bool, typer.Option("--skip-rejected", help="Import the good lines even if some are bad.")
]
NewVersion = Annotated[
    bool, typer.Option("--new-version", help="Supersede what is here with other content.")
]


def records(
    path: Path,
    project: Project,
    partition: Annotated[
        Literal["development", "sealed", "production"] | None,
        typer.Option(help="By default development, but for any share that the policy seals."),
    ] = None,
    seal: Annotated[
        float | None, typer.Option(help="Seal this random share of the new matters, such as 0.3.")
    ] = None,
    seed: Annotated[int | None, typer.Option(help="For --seal. By default a random one.")] = None,
    attest: Annotated[str, typer.Option(help="For --seal: who has seen these matters.")] = "",
    matter_is: Annotated[
        Literal["matter", "client", "family", "proceeding", "time-block"],
        typer.Option(help="What each matter stands for."),
    ] = "matter",
    group_by: Annotated[
        str,
        typer.Option(
            help="A column that names the matter, or: record, month, quarter, year. "
            "By default the column `matter`, or the subfolder."
        ),
    ] = "",
    tie_by: Annotated[
        str, typer.Option(help="A column. Matters that share a value in it share a partition.")
    ] = "",
    new_version: NewVersion = False,
    skip_rejected: SkipRejected = False,
    as_json: Json = False,
) -> None:
    """Import records from a table, a document, a folder or a zip."""
    operator = operator_of(project)
    from metis_review.formats.lines import RecordLine
    from metis_review.formats.reading import read_lines
    from metis_review.records.actions import import_records
    from metis_review.records.grouping import Grouping
    from metis_review.records.models import Matter, Partition
    from metis_review.records.placement import draw_for

    report_import(
        lambda: import_records(
            operator,
            read_lines(path, RecordLine),
            Partition(partition or Partition.DEVELOPMENT),
            grouping=Grouping(Matter.Kind(matter_is), group_by, tie_by),
            draw=draw_for(operator, partition, seal, seed, attest),
            new_version=new_version,
            skip_rejected=skip_rejected,
        ),
        as_json,
    )


def outputs(
    file: Path,
    project: Project,
    candidate: CandidateName,
    skip_rejected: SkipRejected = False,
    as_json: Json = False,
) -> None:
    """Import a candidate's answers. A new name registers the candidate."""
    operator = operator_of(project)
    from metis_review.formats.lines import OutputLine
    from metis_review.formats.reading import read_lines
    from metis_review.runs.actions.importing import import_outputs

    lines = read_lines(file, OutputLine, fields=_fields(operator))
    report_import(
        lambda: import_outputs(operator, lines, candidate, skip_rejected=skip_rejected), as_json
    )


def ratings(
    file: Path,
    project: Project,
    candidate: CandidateName,
    judge: Annotated[str, typer.Option(help="Who rated them. A new name registers the judge.")],
    skip_rejected: SkipRejected = False,
    as_json: Json = False,
) -> None:
    """Import a judge's ratings of a candidate's answers."""
    operator = operator_of(project)
    from metis_review.formats.lines import RatingLine
    from metis_review.formats.reading import read_lines
    from metis_review.runs.access import access_candidate
    from metis_review.runs.actions.importing import import_ratings

    lines = read_lines(file, RatingLine, fields=_fields(operator))
    rated = access_candidate(operator, candidate)
    report_import(
        lambda: import_ratings(operator, lines, rated, judge, skip_rejected=skip_rejected), as_json
    )


def labels(
    file: Path,
    project: Project,
    made_by: Annotated[
        Literal["people", "model"], typer.Option(help="Only people's labels become gold.")
    ],
    source: Annotated[str, typer.Option(help="Who made them, for the credit.")],
    new_version: NewVersion = False,
    skip_rejected: SkipRejected = False,
    as_json: Json = False,
) -> None:
    """Import existing labels."""
    operator = operator_of(project)
    from metis_review.formats.lines import LabelLine
    from metis_review.formats.reading import read_lines
    from metis_review.gold.actions.importing import import_labels
    from metis_review.gold.models import MadeBy

    lines = read_lines(file, LabelLine, fields=_fields(operator))
    options = {"new_version": new_version, "skip_rejected": skip_rejected}
    report_import(
        lambda: import_labels(operator, lines, MadeBy(made_by), source, **options), as_json
    )


def _fields(operator: "Actor") -> "tuple[Field, ...]":
    from metis_review.rubrics.queries import current_rubric

    return current_rubric(operator).rubric.fields


def report_import(do_import: Callable[[], "ImportReport"], as_json: bool) -> None:
    from metis_review.records.importing import ImportRefusedError

    try:
        result = do_import()
    except ImportRefusedError as error:
        message = (
            f"{_listed(error.report.rejected)}\nNothing was imported. Mend the file and try again."
        )
        refuse(message, as_json=as_json, **error.report.as_json())
        raise typer.Exit(BAD_INPUT) from None
    for remarks in filter(None, (result.warnings, result.rejected)):
        typer.echo(_listed(remarks), err=True)
    report(result.as_json(), "\n".join(result.sentences()), as_json)


def _listed(remarks: "list[Rejection]") -> str:
    lines = [f"{where}: {reason}" for where, reason in remarks[:LISTED]]
    rest = len(remarks) - LISTED
    return "\n".join([*lines, f"…and {rest:,} more."] if rest > 0 else lines)
