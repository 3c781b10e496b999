"""Backups in the age format. The server needs only a public key, so it cannot read its own."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import pyrage
from pyrage.x25519 import Identity, Recipient

from metis_review.durable import write_whole
from metis_review.errors import BadInputError
from metis_review.home import Home

HEADER = b"age-encryption.org/"
LONGEST_KEY_FILE = 2**16


def make_key(file: Path) -> str:
    """Gives the public half."""
    if file.exists():
        raise BadInputError(f"{file} exists, and a backup may need it. Name a new file.")
    key = Identity.generate()
    write_whole(file, f"# public key: {key.to_public()}\n{key}\n".encode())
    return str(key.to_public())


@contextmanager
def encrypting(target: IO[bytes], public_keys: Sequence[str]) -> Iterator[IO[bytes]]:
    """With no key, nothing is encrypted."""
    if not public_keys:
        yield target
        return
    try:
        recipients = [Recipient.from_str(key) for key in public_keys]
    except pyrage.RecipientError:
        raise BadInputError(
            "That is not a public key, which begins with age1. `metis key for-backups` makes one."
        ) from None
    with _scratch() as plain:
        yield plain
        plain.seek(0)
        try:
            pyrage.encrypt_io(plain, target, recipients)
        except pyrage.EncryptError as error:
            raise BadInputError(f"The backup could not be written: {error}") from None


@contextmanager
def decrypted(file: Path, key_file: Path | None) -> Iterator[IO[bytes]]:
    """A file that is not encrypted comes as it is."""
    with file.open("rb") as source:
        if not source.peek().startswith(HEADER):
            yield source
            return
        if key_file is None:
            raise BadInputError(f"{file} is encrypted. Add --key and the file with its secret key.")
        identities = _identities(key_file)
        with _scratch() as plain:
            try:
                pyrage.decrypt_io(source, plain, identities)
            except (pyrage.DecryptError, OSError) as error:
                raise BadInputError(
                    f"{file} is damaged, or {key_file} is not its key ({error}). "
                    "Nothing has changed."
                ) from None
            yield plain


def _identities(key_file: Path) -> list[Identity]:
    with key_file.open(errors="replace") as stream:
        lines = [line.strip() for line in stream.readlines(LONGEST_KEY_FILE)]
    try:
        return [Identity.from_str(line) for line in lines if line and not line.startswith("#")]
    except pyrage.IdentityError:
        raise BadInputError(
            f"{key_file} is not a secret key, which begins with AGE-SECRET-KEY."
        ) from None


def _scratch() -> IO[bytes]:
    """It has no name, and lies in the home, beside the originals that are as private."""
    return tempfile.TemporaryFile(dir=Home.current().path)
