"""A manifest: an in-toto statement about one exact candidate, with its evidence."""

import hashlib
from base64 import b64encode
from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Literal, Self

import pydantic
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from metis_review.manifests import envelopes

PAYLOAD_TYPE = "application/vnd.in-toto+json"
RELEASE = "urn:metis-review:release:v1"
MAX_BYTES = 64 * 2**20


class Digest(pydantic.BaseModel):
    sha256: Annotated[str, pydantic.Field(pattern=r"^[0-9a-f]{64}$")]


class Subject(pydantic.BaseModel):
    name: str
    digest: Digest


class Exhibit(pydantic.BaseModel):
    """One piece of evidence: carried in the manifest, or a file that lies beside it."""

    # A bare file name, so that a manifest cannot make its reader open anything elsewhere.
    name: Annotated[str, pydantic.Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9._-]{0,99}$")]
    digest: Digest
    content: str | None = None  # base64

    @classmethod
    def carried(cls, name: str, content: bytes) -> Self:
        return cls.named(name, content).model_copy(update={"content": b64encode(content).decode()})

    @classmethod
    def named(cls, name: str, content: bytes) -> Self:
        return cls(name=name, digest=Digest(sha256=hashlib.sha256(content).hexdigest()))


class Predicate(pydantic.BaseModel):
    claims: dict[str, Any]
    evidence: list[Exhibit]


class Statement(pydantic.BaseModel):
    type: Literal["https://in-toto.io/Statement/v1"] = pydantic.Field(
        default="https://in-toto.io/Statement/v1", alias="_type"
    )
    subject: tuple[Subject]
    predicate_type: str = pydantic.Field(alias="predicateType")
    predicate: Predicate


def sign_manifest(
    *,
    candidate: str,
    digest: str,
    claims: Mapping[str, Any],
    evidence: Iterable[Exhibit] = (),
    key: Ed25519PrivateKey,
    predicate_type: str = RELEASE,
) -> bytes:
    """The manifest's file. Store and serve these very bytes. `claims` is plain JSON."""
    statement = Statement.model_validate(
        {
            "subject": [{"name": candidate, "digest": {"sha256": digest}}],
            "predicateType": predicate_type,
            "predicate": {"claims": claims, "evidence": list(evidence)},
        }
    )
    content = statement.model_dump(by_alias=True, exclude_none=True)
    manifest = envelopes.sign(content, PAYLOAD_TYPE, key)
    if len(manifest) > MAX_BYTES:
        raise ValueError("the manifest is too large to verify: name evidence, and do not carry it")
    return manifest
