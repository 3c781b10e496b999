import os
from typing import TYPE_CHECKING, Annotated

import typer

from metis_review.errors import BadInputError

if TYPE_CHECKING:
    from metis_review.accounts.actor import Actor

Project = Annotated[str, typer.Option("--project", help="The project's short name.")]
Variants = Annotated[bool, typer.Option("--variants", help="Cover synthetic records too.")]


def load_django() -> None:
    import django

    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "metis_review.settings")
    django.setup()


def connect() -> None:
    from django.db import OperationalError, connection

    load_django()
    try:
        connection.ensure_connection()
    except OperationalError as error:
        if os.environ.get("DATABASE_URL"):
            raise BadInputError(f"Cannot reach the database at DATABASE_URL: {error}") from None
        raise BadInputError("Metis Review is not running. Start it: metis up --detach") from None


def operator_of(project: str) -> "Actor":
    connect()
    from metis_review.accounts.access import access_as_operator

    return access_as_operator(project)
