"""Results go to standard output; progress and errors go to standard error."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any

import typer

from metis_review.errors import BadInputError

FAILED = 1
BAD_INPUT = 2
HELD = 3

Json = Annotated[bool, typer.Option("--json", help="Print one JSON value.")]


def report(value: Any, text: str, as_json: bool) -> None:
    typer.echo(json.dumps(value, default=str) if as_json else text)


@contextmanager
def file_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BadInputError(
            f"Cannot use {error.filename or 'a file'}: {error.strerror}."
        ) from error


def refuse(message: str, *, as_json: bool, **details: Any) -> None:
    typer.echo(message, err=True)
    if as_json:
        report({"error": message} | details, "", as_json)
