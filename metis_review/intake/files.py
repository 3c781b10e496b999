"""An upload's bytes, in Django's storage."""

import shutil
import tempfile
import uuid
from collections.abc import Generator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from django.core.files import File
from django.core.files.storage import default_storage

from metis_review.errors import BadInputError
from metis_review.formats.folders import Member, files_in_zip, tidied
from metis_review.formats.problems import printable
from metis_review.intake.models import Upload


def store(upload: Upload, stream: IO[bytes], size: int) -> str:
    name = default_storage.save(f"{_folder(upload)}/{uuid.uuid4().hex}", File(stream))
    if default_storage.size(name) != size:
        default_storage.delete(name)
        raise BadInputError("A file did not arrive whole. Send the files again.")
    return name


def discard(upload: Upload) -> None:
    """Also what no row names, such as a file whose sender lost the connection."""
    with suppress(FileNotFoundError):
        for name in default_storage.listdir(_folder(upload))[1]:
            default_storage.delete(f"{_folder(upload)}/{name}")


def members(upload: Upload) -> Generator[Member, None, None]:
    """A zip that came alone stands for the files in it."""
    with tempfile.TemporaryDirectory(prefix="metis-upload-") as scratch:
        target = Path(scratch, "file")
        rows = upload.files.order_by("number").values_list("path", "stored_as")
        files = [Member(path, partial(_fetch, name, target)) for path, name in rows]
        files = tidied(files, upload.name)
        if len(files) == 1 and PurePosixPath(files[0].name).suffix.lower() == ".zip":
            yield from files_in_zip(files[0].fetch(), files[0].name)
        else:
            yield from files


def name_for(paths: Sequence[str]) -> str:
    tops = {path.partition("/")[0] for path in paths}
    return printable(tops.pop()) if len(tops) == 1 else f"{len(paths):,} files"


def _folder(upload: Upload) -> str:
    return f"uploads/{upload.pk}"


def _fetch(name: str, target: Path) -> Path:
    with default_storage.open(name) as source, target.open("wb") as copy:
        shutil.copyfileobj(source, copy)
    return target
