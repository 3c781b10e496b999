"""Public keys, and the ids by which a signature names one."""

import hashlib
import re
from collections.abc import Iterable

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from metis_review.errors import BadInputError

PEM = re.compile(rb"-----BEGIN PUBLIC KEY-----[^-]+-----END PUBLIC KEY-----")


def key_id(key: Ed25519PublicKey) -> str:
    return hashlib.sha256(key.public_bytes_raw()).hexdigest()


def write_public_keys(keys: Iterable[Ed25519PublicKey]) -> bytes:
    form = serialization.Encoding.PEM, serialization.PublicFormat.SubjectPublicKeyInfo
    return b"".join(key.public_bytes(*form) for key in keys)


def read_public_keys(pem: bytes, where: str) -> list[Ed25519PublicKey]:
    """One key, or several in a row: the present one and those that it replaced."""
    problem = BadInputError(
        f"{where} is not an Ed25519 public key in PEM form. "
        "Ask whoever runs Metis Review for its public key."
    )
    try:
        found = [serialization.load_pem_public_key(block) for block in PEM.findall(pem)]
    except (ValueError, UnsupportedAlgorithm) as error:
        raise problem from error
    if keys := [key for key in found if isinstance(key, Ed25519PublicKey)]:
        return keys
    raise problem
