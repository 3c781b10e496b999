"""Signed notes of where each chain ended.

Whoever controls the database can shorten a chain, or hash it afresh after an edit. They cannot
make it agree with a checkpoint that is kept elsewhere.
"""

from collections.abc import Iterable
from pathlib import Path

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from django.utils import timezone

from metis_review.durable import write_whole
from metis_review.home import Home
from metis_review.ledger.models import Head
from metis_review.manifests import envelopes
from metis_review.manifests.key_store import KeyStore

PAYLOAD_TYPE = "application/vnd.metis-review.checkpoint+json"
MAX_BYTES = 2**22


def sign(heads: Iterable[Head]) -> bytes:
    content = {"at": timezone.now().isoformat(), "heads": [head._asdict() for head in heads]}
    return envelopes.sign(content, PAYLOAD_TYPE, KeyStore.current().signing_key())


def read(checkpoint: bytes, keys: Iterable[Ed25519PublicKey]) -> list[Head]:
    opened = envelopes.unwrap(checkpoint, PAYLOAD_TYPE, keys)
    return [Head(**head) for head in opened.content["heads"]]


def kept() -> list[Path]:
    """Those in the home, oldest first."""
    return sorted(Home.current().checkpoints.glob("*.json"))


def keep(checkpoint: bytes) -> Path:
    folder = Home.current().checkpoints
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    file = folder / f"{timezone.now():%Y-%m-%dT%H%M%S.%fZ}.json"
    write_whole(file, checkpoint)
    return file
