"""One zip file with the database as it was at one moment, the stored files and the keys."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from importlib.metadata import version
from pathlib import Path
from typing import IO, Literal
from zipfile import ZIP_DEFLATED, ZipFile

import pydantic
from django.conf import settings
from django.core.files.storage import default_storage
from django.db import transaction
from django.utils import timezone

from metis_review.database import locks
from metis_review.durable import replacing, write_whole
from metis_review.home import Home
from metis_review.ledger import checkpoints
from metis_review.manifests.key_store import KeyStore
from metis_review.operations import tables
from metis_review.operations.encryption import encrypting

CONTENTS = "contents.json"


class Contents(pydantic.BaseModel):
    format: Literal[1] = 1
    version: str
    taken_at: datetime
    migrations: list[str]
    tables: tables.Tables
    sequences: dict[str, int]
    rows: int
    files: dict[str, str]  # from each name in storage to its name in the zip


def back_up(file: Path, public_keys: Sequence[str] = ()) -> Contents:
    """Reviewers, imports and runs go on meanwhile. Only a purge waits."""
    with (
        transaction.atomic(),
        replacing(file) as target,
        encrypting(target, public_keys) as stream,
        ZipFile(stream, "w", ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        locks.take(locks.Lock.ERASURE, 0)
        for checkpoint in checkpoints.kept():  # first, so that none is ahead of the ledger
            archive.write(checkpoint, f"checkpoints/{checkpoint.name}")
        contents = _write_data(archive)
        public, private = KeyStore.current().copy()  # last, so that they cover all that is signed
        archive.writestr("keys/public.pem", public)
        archive.writestr("keys/signing.pem", private)
        archive.writestr("keys/secret_key", settings.SECRET_KEY)
        archive.writestr(CONTENTS, contents.model_dump_json())
    write_whole(Home.current().last_backup, str(file.resolve()).encode())
    return contents


def _write_data(archive: ZipFile) -> Contents:
    """Storage has no snapshots, so files are gathered on both sides of the database's."""
    files = _Files(archive)
    files.gather()
    with tables.as_owner("REPEATABLE READ") as cursor:
        names, taken_at, rows = tables.tables(cursor), timezone.now(), 0
        files.gather()
        for table, columns in names.items():
            with _member(archive, f"tables/{table}") as target:
                rows += tables.copy_out(cursor, table, columns, target)
        return Contents(
            version=version("metis-review"),
            taken_at=taken_at,
            migrations=tables.migrations(cursor),
            tables=names,
            sequences=tables.sequences(cursor),
            rows=rows,
            files=files.members,
        )


class _Files:
    def __init__(self, archive: ZipFile) -> None:
        self.archive = archive
        self.members: dict[str, str] = {}

    def gather(self) -> None:
        """Those that are new, or that were still being written the time before."""
        for name in stored_files():
            with suppress(FileNotFoundError):
                if default_storage.size(name) != self._size_copied(name):
                    self._copy(name)

    def _size_copied(self, name: str) -> int | None:
        return self.archive.getinfo(self.members[name]).file_size if name in self.members else None

    def _copy(self, name: str) -> None:
        member = f"files/{len(self.archive.filelist)}"
        with default_storage.open(name) as source, _member(self.archive, member) as target:
            shutil.copyfileobj(source, target)
        self.members[name] = member


def stored_files(folder: str = "") -> Iterator[str]:
    with suppress(FileNotFoundError):
        folders, names = default_storage.listdir(folder)
        yield from (folder + name for name in names)
        for inner in folders:
            yield from stored_files(f"{folder}{inner}/")


def _member(archive: ZipFile, name: str) -> IO[bytes]:
    return archive.open(name, "w", force_zip64=True)
