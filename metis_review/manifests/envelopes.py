"""DSSE envelopes with one Ed25519 signature, written as canonical JSON (RFC 8785)."""

import json
from base64 import b64decode, b64encode
from collections.abc import Iterable
from typing import Any, NamedTuple

import rfc8785
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from metis_review.manifests.keys import key_id


class RejectedError(Exception):
    """It is not what the holder of the key signed. The message says why."""


class Opened(NamedTuple):
    content: Any
    key_id: str


def sign(content: Any, payload_type: str, key: Ed25519PrivateKey) -> bytes:
    """The type is signed too, so that a checkpoint or a webhook can never pass for a manifest."""
    payload = rfc8785.dumps(content)
    signature = key.sign(_signed_bytes(payload_type, payload))
    return _envelope(payload_type, payload, key_id(key.public_key()), signature)


def unwrap(envelope: bytes, payload_type: str, keys: Iterable[Ed25519PublicKey]) -> Opened:
    try:
        parts = json.loads(envelope)
        (signed,) = parts["signatures"]
        payload, signature, signer = (
            b64decode(parts["payload"]),
            b64decode(signed["sig"]),
            signed["keyid"],
        )
    except (ValueError, TypeError, KeyError, RecursionError) as error:
        raise RejectedError("The file is damaged, or is not a signed envelope.") from error
    key = next((key for key in keys if key_id(key) == signer), None)
    if key is None:
        raise RejectedError("It was not signed with this key.")
    try:
        key.verify(signature, _signed_bytes(payload_type, payload))
    except InvalidSignature as error:
        raise RejectedError("The signature does not match what the file says.") from error
    # Many spellings of JSON and of base64 decode alike. Only the one that was written is accepted.
    if envelope != _envelope(payload_type, payload, signer, signature):
        raise RejectedError(
            "The file was edited or saved again after it was signed. Use an untouched copy."
        )
    return Opened(json.loads(payload), signer)


def _signed_bytes(payload_type: str, payload: bytes) -> bytes:
    kind = payload_type.encode()
    return b"DSSEv1 %d %b %d %b" % (len(kind), kind, len(payload), payload)


def _envelope(payload_type: str, payload: bytes, signer: str, signature: bytes) -> bytes:
    return rfc8785.dumps(
        {
            "payloadType": payload_type,
            "payload": b64encode(payload).decode(),
            "signatures": [{"keyid": signer, "sig": b64encode(signature).decode()}],
        }
    )
