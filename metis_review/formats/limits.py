"""How large a file may be. docs/files.md lists these for users."""

from metis_review.errors import BadInputError

MB = 1_000_000

SETTINGS_BYTES = 2 * MB
FILE_BYTES = 250 * MB  # for what is read whole: all but JSON Lines and zips
LINE_CHARACTERS = 20_000_000
LINES = 20_000_000
SHEET_CELLS = 50_000_000
PAGES = 5_000
SCANNED_PAGES = 1_000
FILES = 100_000
ZIP_BYTES = 10_000 * MB
UPLOAD_BYTES = 10_000 * MB  # all the files of one import in the browser
WORKBOOK_BYTES = 1_000 * MB  # unpacked
LOG_BYTES = 2_000 * MB  # an Inspect log, unpacked
ZIP_RATIO = 200
ZIP_RATIO_ABOVE = 50 * MB
ATTACHMENT_DEPTH = 5
NESTING = 50
DOLLARS = 10_000_000
INTEGER = 2**31 - 1  # PostgreSQL's


def check_size(size: int, limit: int = FILE_BYTES, remedy: str = "split it") -> None:
    if size > limit:
        raise BadInputError(f"it is larger than the limit of {limit // MB:,} MB; {remedy}")
