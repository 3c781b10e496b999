"""Checking a manifest and its evidence. It reads files, and writes nothing."""

import hashlib
from base64 import b64decode
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import pydantic
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from metis_review.manifests.envelopes import RejectedError, unwrap
from metis_review.manifests.statements import PAYLOAD_TYPE, Exhibit, Statement


@dataclass(frozen=True)
class Verification:
    problems: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()  # evidence that is named, and was not found
    statement: Statement | None = None  # only once its signature is proved
    key_id: str = ""

    @property
    def ok(self) -> bool:
        return self.statement is not None and not self.problems and not self.missing


def verify(
    manifest: bytes, keys: Iterable[Ed25519PublicKey], folder: Path | None = None
) -> Verification:
    """`folder` holds the evidence that the manifest names but does not carry."""
    try:
        content, signer = unwrap(manifest, PAYLOAD_TYPE, keys)
        statement = Statement.model_validate(content)
    except RejectedError as error:
        return Verification((str(error),))
    except pydantic.ValidationError:
        return Verification(("It is signed, but is not a manifest that this version can read.",))
    problems, missing = [], []
    for exhibit in statement.predicate.evidence:
        found = _digest(exhibit, folder)
        if found is None:
            missing.append(exhibit.name)
        elif found != exhibit.digest.sha256:
            problems.append(f"{exhibit.name} is not the evidence that was signed.")
    return Verification(tuple(problems), tuple(missing), statement, signer)


def _digest(exhibit: Exhibit, folder: Path | None) -> str | None:
    if exhibit.content is not None:
        return hashlib.sha256(b64decode(exhibit.content)).hexdigest()
    if folder is None or not (folder / exhibit.name).is_file():
        return None
    with (folder / exhibit.name).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
