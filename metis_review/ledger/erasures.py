"""The one exception to insert-only, and how the ledger verifies in spite of it.

An erasure says what each row's digest was and what it became. It is signed, so that nobody with
only the database can pass an edit off as a purge.
"""

from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from metis_review.ledger.models import Erasure
from metis_review.manifests import envelopes
from metis_review.manifests.key_store import KeyStore

PAYLOAD_TYPE = "application/vnd.metis-review.erasure+json"
MISSING = "missing"  # in place of the digest of a row that is not there


class Change(NamedTuple):
    row_id: int
    before: str
    after: str


def attest(project_id: int, table: str, changes: Sequence[Change]) -> Erasure:
    content = {"table": table, "changes": [list(change) for change in changes]}
    signed = envelopes.sign(content, PAYLOAD_TYPE, KeyStore.current().signing_key())
    return Erasure.objects.create(
        project_id=project_id,
        table=table,
        row_ids=[change.row_id for change in changes],
        envelope=signed.decode(),
    )


def as_first_written(
    table: str, digests: dict[int, str], keys: Collection[Ed25519PublicKey]
) -> dict[int, str]:
    """From the rows' digests now, those that they had before any erasure."""
    earlier = dict(digests)
    for change in _changes(table, list(digests), keys):
        if earlier.get(change.row_id) == change.after:
            earlier[change.row_id] = change.before
    return earlier


def _changes(table: str, ids: list[int], keys: Collection[Ed25519PublicKey]) -> Iterable[Change]:
    """Newest first. A forged erasure explains nothing, so its rows are reported as changed."""
    erasures = Erasure.objects.filter(table=table, row_ids__overlap=ids).order_by("-id")
    for envelope in erasures.values_list("envelope", flat=True):
        with suppress(envelopes.RejectedError):
            content = envelopes.unwrap(envelope.encode(), PAYLOAD_TYPE, keys).content
            if content["table"] == table:
                yield from (Change(*change) for change in content["changes"])
