import json
import os
import string
import subprocess
import sys
from base64 import b64decode, b64encode
from concurrent.futures import ThreadPoolExecutor

import pydantic
import pytest
import rfc8785
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from hypothesis import given
from hypothesis import strategies as st

from metis_review.errors import BadInputError
from metis_review.manifests import envelopes
from metis_review.manifests.key_store import KeyStore
from metis_review.manifests.keys import write_public_keys
from metis_review.manifests.statements import Exhibit, sign_manifest
from metis_review.manifests.verification import verify

KEY = Ed25519PrivateKey.from_private_bytes(bytes(range(32)))
KEYS = [KEY.public_key()]
REPORT = b"Five gates passed."


def signed(key=KEY, evidence=()):
    return sign_manifest(
        candidate="v2",
        digest="ab" * 32,
        claims={"verdict": "pass", "upper": 0.031, "incumbent": None},
        evidence=[Exhibit.carried("gates.json", b"[1]"), *evidence],
        key=key,
    )


MANIFEST = signed()


def test_a_manifest_is_an_in_toto_statement_signed_as_dsse_prescribes():
    envelope = json.loads(MANIFEST)
    payload = b64decode(envelope["payload"])
    prefix = b"DSSEv1 28 application/vnd.in-toto+json " + str(len(payload)).encode() + b" "
    KEYS[0].verify(b64decode(envelope["signatures"][0]["sig"]), prefix + payload)
    assert json.loads(payload)["_type"] == "https://in-toto.io/Statement/v1"
    assert verify(MANIFEST, KEYS).ok
    assert verify(MANIFEST, KEYS).statement.predicate.claims["incumbent"] is None


def test_changing_dropping_or_adding_any_one_byte_is_rejected():
    for at, byte in enumerate(MANIFEST):
        for other in (bytes([byte ^ 1]), bytes([byte ^ 32]), b"", bytes([byte]) + b" "):
            assert not verify(MANIFEST[:at] + other + MANIFEST[at + 1 :], KEYS).ok


def test_other_base64_for_the_same_signature_is_rejected():
    signature = json.loads(MANIFEST)["signatures"][0]["sig"]
    spellings = {signature[:-3] + letter + "==" for letter in string.ascii_letters + string.digits}
    alike = {s for s in spellings if b64decode(s) == b64decode(signature)} - {signature}
    assert alike
    for spelling in alike:
        assert not verify(MANIFEST.replace(signature.encode(), spelling.encode()), KEYS).ok


def with_one_change(value, other):
    if other != value:
        yield other
    if isinstance(value, dict):
        yield value | {"extra": other}
        for name, part in value.items():
            yield {key: kept for key, kept in value.items() if key != name}
            yield from (value | {name: changed} for changed in with_one_change(part, other))
    elif isinstance(value, list):
        yield value * 2
        yield from ([changed] for changed in with_one_change(value[0], other))


@given(st.none() | st.integers(0, 9) | st.text() | st.lists(st.text(), max_size=2))
def test_changing_any_one_field_is_rejected(other):
    envelope = json.loads(MANIFEST)
    statements = with_one_change(json.loads(b64decode(envelope["payload"])), other)
    repacked = (envelope | {"payload": b64encode(rfc8785.dumps(s)).decode()} for s in statements)
    for changed in (*with_one_change(envelope, other), *repacked):
        assert not verify(rfc8785.dumps(changed), KEYS).ok


def test_changing_any_byte_of_named_evidence_is_rejected(tmp_path):
    manifest = signed(evidence=[Exhibit.named("report.txt", REPORT)])
    for at in range(len(REPORT)):
        (tmp_path / "report.txt").write_bytes(REPORT[:at] + b"?" + REPORT[at + 1 :])
        assert verify(manifest, KEYS, tmp_path).problems


def test_evidence_cannot_be_named_outside_its_folder():
    with pytest.raises(pydantic.ValidationError):
        Exhibit.named("../report.txt", REPORT)


def test_something_else_that_the_key_signed_is_no_manifest():
    statement = json.loads(b64decode(json.loads(MANIFEST)["payload"]))
    assert not verify(envelopes.sign(statement, "application/json", KEY), KEYS).ok


def test_rotation_leaves_old_manifests_verifiable(tmp_path):
    store = KeyStore(tmp_path / "keys")
    with ThreadPoolExecutor() as pool:
        (old,) = set(pool.map(lambda _: signed(store.signing_key()), range(4)))
    newest = store.rotate()
    assert verify(signed(store.signing_key()), [newest]).ok
    assert verify(old, store.public_keys()).ok
    assert not verify(old, [newest]).ok


def test_the_private_key_is_for_its_owner_alone(tmp_path):
    store = KeyStore(tmp_path / "keys")
    store.signing_key()
    assert [p.stat().st_mode & 0o777 for p in (store.folder, store.private_file)] == [0o700, 0o600]
    store.private_file.chmod(0o644)
    with pytest.raises(BadInputError, match="Others can read"):
        store.signing_key()


def test_the_command_needs_no_django_and_no_home_and_exits_by_outcome(tmp_path):
    (tmp_path / "m.json").write_bytes(signed(evidence=[Exhibit.named("report.txt", REPORT)]))
    (tmp_path / "key.pem").write_bytes(write_public_keys(KEYS))

    def run(key="key.pem"):
        program = "import sys; sys.modules['django'] = None; import metis_review.cli as c; c.main()"
        done = subprocess.run(
            [sys.executable, "-c", program, "verify", "m.json", "--key", key, "--json"],
            cwd=tmp_path,
            env=os.environ | {"METIS_HOME": str(tmp_path / "home")},
            capture_output=True,
        )
        return done.returncode, json.loads(done.stdout).get("ok")

    assert run() == (3, False)
    (tmp_path / "report.txt").write_bytes(REPORT + b"\n")
    assert run() == (1, False)
    (tmp_path / "report.txt").write_bytes(REPORT)
    assert run() == (0, True)
    assert run(key="m.json") == run(key="absent.pem") == (2, None)
    assert not (tmp_path / "home").exists()
