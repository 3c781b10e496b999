import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Literal

import typer

from metis_review.cli.output import Json, report
from metis_review.cli.session import Project, Variants, operator_of
from metis_review.errors import BadInputError

Kind = Literal[
    "records",
    "outputs",
    "ratings",
    "signals",
    "variants",
    "questions",
    "decisions",
    "gold",
    "ledger",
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
        str | None, typer.Option(help="Only this one's outputs, ratings or signals.")
    ] = None,
    variants: Variants = False,
    form: Annotated[
        Literal["jsonl", "csv", "xlsx"] | None,
        typer.Option("--format", help="By default the ending of --output, or else jsonl."),
    ] = None,
    output: Annotated[Path | None, typer.Option(help="Write to this file.")] = None,
    as_json: Json = False,
) -> None:
    """Print JSON Lines, CSV or Excel. Sealed matters are never included."""
    operator = operator_of(project)
    from metis_review.formats.writing import MEDIA_TYPES
    from metis_review.reports.export_rows import Selection
    from metis_review.reports.exports import export_file

    ending = output.suffix.lower()[1:] if output else ""
    form = form or {str(known): known for known in MEDIA_TYPES}.get(ending) or "jsonl"
    if form == "xlsx" and output is None and sys.stdout.isatty():
        raise BadInputError("A terminal cannot show an Excel file. Add --output FILE.")
    selection = Selection.named(operator, candidate, variants)
    chunks = export_file(operator, kind, selection, form)
    if output:
        _save(chunks, output)
        report({"output": output, "format": form}, f"Wrote {output}.", as_json)
    else:
        _print(chunks)


def _save(chunks: Iterator[bytes], output: Path) -> None:
    """An export that fails leaves no file that could pass for a whole one."""
    unfinished = Path(f"{output}.part")
    try:
        with unfinished.open("wb") as file:
            try:
                file.writelines(chunks)
                file.flush()
                unfinished.replace(output)
            finally:
                unfinished.unlink(missing_ok=True)
    except OSError as error:
        raise BadInputError(f"Cannot write {output}: {error.strerror}.") from None


def _print(chunks: Iterator[bytes]) -> None:
    try:
        for chunk in chunks:
            sys.stdout.buffer.write(chunk)
            sys.stdout.buffer.flush()
    except BrokenPipeError:  # the reader has all that it wants, as with `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
