"""Filling an installation that has no project from a backup. The database takes all or nothing."""

import os
import zlib
from pathlib import Path, PurePosixPath
from typing import IO
from zipfile import BadZipFile, ZipFile

import pydantic
from django.core.files import File
from django.core.files.storage import default_storage
from redis import RedisError

from metis_review.accounts.models import Project
from metis_review.durable import write_whole
from metis_review.errors import BadInputError
from metis_review.home import Home
from metis_review.manifests.key_store import KeyStore
from metis_review.operations import tables
from metis_review.operations.backup import CONTENTS, Contents
from metis_review.operations.encryption import decrypted
from metis_review.retention.traces import forget_cached


def restore(file: Path, key_file: Path | None = None) -> Contents:
    _require_no_project()
    with decrypted(file, key_file) as stream:
        archive, contents = _open(file, stream)
        _require_secret_key(archive)
        with tables.as_owner() as cursor:
            _require_same_schema(cursor, contents)
            with tables.without_triggers(cursor, contents.tables):
                _require_no_project()  # again, now that nobody can make one
                tables.for_each(cursor, "DELETE FROM {}", [*tables.SESSIONS, *contents.tables])
                for table, columns in contents.tables.items():
                    with archive.open(f"tables/{table}") as source:
                        tables.copy_in(cursor, table, columns, source)
            tables.set_sequences(cursor, contents.sequences)
            # Before the commit, so that a restore that is interrupted can be run again.
            _restore_files(archive, contents)
            _restore_keys(archive)
    _forget_earlier_counts()
    return contents


def _open(file: Path, stream: IO[bytes]) -> tuple[ZipFile, Contents]:
    """Reads it all once, so that damage is found before anything changes."""
    try:
        archive = ZipFile(stream)
        contents = Contents.model_validate_json(archive.read(CONTENTS))
        if damaged := archive.testzip():
            raise BadZipFile(damaged)
    except (BadZipFile, zlib.error, EOFError, KeyError, pydantic.ValidationError):
        raise BadInputError(
            f"{file} is damaged, or was not made by `metis backup`. Nothing has changed."
        ) from None
    return archive, contents


def _require_no_project() -> None:
    if Project.objects.exists():
        raise BadInputError(
            "This installation has a project, and a restore never overwrites one. "
            "Start an empty one, with a new METIS_HOME or a new database, and restore there."
        )


def _require_secret_key(archive: ZipFile) -> None:
    given = os.environ.get("SECRET_KEY")
    if given and given.encode() != archive.read("keys/secret_key"):
        raise BadInputError(
            "SECRET_KEY differs from the backup's, so second factors could not be read. "
            "Unset it, or set it to the value in keys/secret_key inside the backup."
        )


def _require_same_schema(cursor: tables.Cursor, contents: Contents) -> None:
    if (tables.migrations(cursor), tables.tables(cursor)) != (contents.migrations, contents.tables):
        raise BadInputError(
            f"This backup was made by Metis Review {contents.version}, whose tables differ from "
            "these. Restore it with that version, and upgrade afterwards."
        )


def _forget_earlier_counts() -> None:
    """Redis may have outlived the lost database, and counted rows that the backup lacks."""
    try:
        forget_cached()
    except RedisError:
        raise BadInputError(
            "The backup is restored, but Redis could not be reached, and may hold old counts. "
            "Start it empty, restart every web server and worker, then run: metis ledger verify"
        ) from None


def _restore_files(archive: ZipFile, contents: Contents) -> None:
    for name, member in contents.files.items():
        default_storage.delete(name)
        with archive.open(member) as source:
            default_storage.save(name, File(source))


def _restore_keys(archive: ZipFile) -> None:
    home = Home.current()
    KeyStore.current().adopt(archive.read("keys/public.pem"), archive.read("keys/signing.pem"))
    if not os.environ.get("SECRET_KEY"):
        write_whole(home.secret_key_file, archive.read("keys/secret_key"))
    home.checkpoints.mkdir(mode=0o700, exist_ok=True)
    for member in map(PurePosixPath, archive.namelist()):
        if member.parent.name == "checkpoints":
            write_whole(home.checkpoints / member.name, archive.read(str(member)))
