"""How large a file may be. docs/files.md lists these for users."""

from metis_review.errors import BadInputError

MB = 1_000_000

SETTINGS_BYTES = 2 * MB
LINE_CHARACTERS = 20_000_000
LINES = 20_000_000
NESTING = 50
INTEGER = 2**31 - 1  # PostgreSQL's


def check_size(size: int, limit: int, remedy: str) -> None:
    if size > limit:
        raise BadInputError(f"it is larger than the limit of {limit // MB:,} MB; {remedy}")
