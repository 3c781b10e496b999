"""`metis user deactivate`, `reset` and `sign-out`."""

import sys
from typing import Annotated

import typer

from metis_review.cli.output import Json, report
from metis_review.cli.session import connect
from metis_review.errors import BadInputError


def deactivate(name: str, as_json: Json = False) -> None:
    """Shut a person out of every project at once, with their sessions and API tokens."""
    connect()
    from metis_review.administration import operator

    operator.deactivate(operator.account_named(name))
    report({"user": name, "active": False}, f"{name} can no longer sign in.", as_json)


def sign_out(
    name: Annotated[str | None, typer.Argument()] = None,
    everyone: Annotated[bool, typer.Option("--everyone", help="In place of a name.")] = False,
    as_json: Json = False,
) -> None:
    """End a person's sessions, or everyone's. They can sign in again."""
    if bool(name) == everyone:
        raise BadInputError("Give either a name or --everyone.")
    connect()
    from metis_review.administration import operator

    ended = operator.sign_out(operator.account_named(name) if name else None)
    report({"ended": ended}, f"Sessions ended: {ended:,}.", as_json)


def reset(
    name: str,
    password_stdin: Annotated[
        bool, typer.Option("--password-stdin", help="Read the new password from standard input.")
    ],
    as_json: Json = False,
) -> None:
    """Set a new password, and remove their second factors and their link to single sign-on."""
    connect()
    from metis_review.administration import operator

    operator.reset_sign_in(operator.account_named(name), sys.stdin.readline().rstrip("\r\n"))
    report({"user": name}, f"{name} can sign in with the new password alone.", as_json)
