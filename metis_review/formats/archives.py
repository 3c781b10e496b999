"""Opens zips, Word and Excel files among them, within the limits on expansion."""

import lzma
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from metis_review.errors import BadInputError
from metis_review.formats import limits
from metis_review.formats.kinds import ENCRYPTED


@contextmanager
def unpacking() -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, UnicodeDecodeError):
        raise BadInputError("it is damaged or cut short; save or download it again") from None
    except NotImplementedError:
        raise BadInputError("its compression is not read; unpack it and add the folder") from None


@contextmanager
def open_zip(source: Path | BinaryIO, limit: int) -> Iterator[zipfile.ZipFile]:
    """The stated sizes can be trusted, because `zipfile` reads no further than they say."""
    with unpacking(), zipfile.ZipFile(source) as archive:
        members = archive.infolist()
        check_file_count(len(members))
        size = sum(member.file_size for member in members)
        packed = sum(member.compress_size for member in members)
        if any(member.flag_bits & 1 for member in members):
            raise BadInputError(ENCRYPTED)
        if size > limit:
            raise BadInputError(f"it unpacks to more than {limit // limits.MB:,} MB; split it")
        if size > max(limits.ZIP_RATIO_ABOVE, packed * limits.ZIP_RATIO):
            raise BadInputError(
                f"it unpacks to more than {limits.ZIP_RATIO} times its size; split it"
            )
        yield archive


def check_file_count(count: int) -> None:
    if count > limits.FILES:
        raise BadInputError(f"it holds more than {limits.FILES:,} files; import it in parts")
