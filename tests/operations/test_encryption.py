import os

import pytest

from metis_review.errors import BadInputError
from metis_review.operations.encryption import decrypted, encrypting, make_key

CONTENT = os.urandom(200_000)  # several of the format's chunks


@pytest.fixture
def file(tmp_path):
    keys = [make_key(tmp_path / name) for name in ("first", "second")]
    with (tmp_path / "backup").open("wb") as target, encrypting(target, keys) as stream:
        stream.write(CONTENT)
    return tmp_path / "backup"


def read(file, key):
    with decrypted(file, file.with_name(key)) as stream:
        stream.seek(0)
        return stream.read()


def test_any_of_its_keys_opens_it_and_no_other(file):
    make_key(file.with_name("third"))

    assert read(file, "first") == read(file, "second") == CONTENT
    with pytest.raises(BadInputError, match="is not its key"):
        read(file, "third")
    with pytest.raises(BadInputError, match="is not a secret key"):
        read(file, "backup")


@pytest.mark.parametrize("at", [30, 70_000, -1])
def test_a_file_that_was_cut_short_or_changed_is_refused(file, at):
    whole = bytearray(file.read_bytes())
    cut = whole[:at]
    whole[at] ^= 1

    for damaged in (cut, whole):
        file.write_bytes(damaged)
        with pytest.raises(BadInputError, match="is damaged"):
            read(file, "first")


def test_a_secret_key_is_private_never_overwritten_and_never_repeated(file):
    key = file.with_name("first")
    secret = key.read_text().split()[-1]

    assert key.stat().st_mode & 0o077 == 0
    with pytest.raises(BadInputError, match="exists"):
        make_key(key)
    with (
        pytest.raises(BadInputError, match="not a public key") as refusal,
        encrypting(None, [secret]),
    ):
        pass
    assert secret not in str(refusal.value)
