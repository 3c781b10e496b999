from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from metis_review.cli.output import BAD_INPUT, Json, refuse, report
from metis_review.cli.session import Project, operator_of

if TYPE_CHECKING:
    from metis_review.records.importing import ImportReport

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
    partition: Literal["development", "sealed", "production"] = "development",
    skip_rejected: SkipRejected = False,
    as_json: Json = False,
) -> None:
    """Import records."""
    operator = operator_of(project)
    from metis_review.formats.lines import RecordLine
    from metis_review.formats.reading import read_lines
    from metis_review.records.actions import import_records
    from metis_review.records.models import Partition

    lines = read_lines(path, RecordLine)
    _report(
        lambda: import_records(operator, lines, Partition(partition), skip_rejected=skip_rejected),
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

    lines = read_lines(file, OutputLine)
    _report(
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

    lines, rated = read_lines(file, RatingLine), access_candidate(operator, candidate)
    _report(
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

    lines = read_lines(file, LabelLine)
    options = {"new_version": new_version, "skip_rejected": skip_rejected}
    _report(lambda: import_labels(operator, lines, MadeBy(made_by), source, **options), as_json)


def _report(do_import: Callable[[], "ImportReport"], as_json: bool) -> None:
    from metis_review.records.importing import ImportRefusedError

    try:
        result = do_import()
    except ImportRefusedError as error:
        message = (
            f"{_list_rejected(error.report)}\nNothing was imported. Mend the file and try again."
        )
        refuse(message, as_json=as_json, **error.report.as_json())
        raise typer.Exit(BAD_INPUT) from None
    if result.rejected:
        typer.echo(_list_rejected(result), err=True)
    rejected = len(result.rejected)
    text = f"Added {result.added:,}, unchanged {result.unchanged:,}, rejected {rejected:,}."
    report(result.as_json(), text, as_json)


def _list_rejected(result: "ImportReport") -> str:
    lines = [f"{where}: {reason}" for where, reason in result.rejected[:LISTED]]
    rest = len(result.rejected) - LISTED
    return "\n".join([*lines, f"…and {rest:,} more."] if rest > 0 else lines)
