"""An installation's signing key. Only the worker's jobs ask for the private half."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from filelock import FileLock

from metis_review.durable import write_whole
from metis_review.errors import BadInputError
from metis_review.home import Home
from metis_review.manifests.keys import read_public_keys, write_public_keys


@dataclass(frozen=True)
class KeyStore:
    folder: Path

    @classmethod
    def current(cls) -> Self:
        return cls(Home.current().path / "keys")

    @property
    def public_file(self) -> Path:
        """Every public key that was ever used, oldest first. This is what an outsider is given."""
        return self.folder / "public.pem"

    @property
    def private_file(self) -> Path:
        return self.folder / "signing.pem"

    def public_keys(self) -> list[Ed25519PublicKey]:
        if not self.public_file.exists():
            return []
        return read_public_keys(self.public_file.read_bytes(), str(self.public_file))

    def signing_key(self) -> Ed25519PrivateKey:
        """The first call makes it."""
        with self._lock():
            if not self.private_file.exists():
                return self._replace_key()
            if self.private_file.stat().st_mode & 0o077:
                raise BadInputError(
                    f"Others can read {self.private_file}. Set its mode to 600, and rotate the key."
                )
            key = serialization.load_pem_private_key(self.private_file.read_bytes(), None)
        if not isinstance(key, Ed25519PrivateKey):
            raise BadInputError(f"{self.private_file} is not an Ed25519 key. Rotate the key.")
        return key

    def rotate(self) -> Ed25519PublicKey:
        """Destroy the private key and make another. What the old one signed still verifies."""
        with self._lock():
            return self._replace_key().public_key()

    def copy(self) -> tuple[bytes, bytes]:
        """The public keys and the private one, for a backup."""
        self.signing_key()
        with self._lock():
            return self.public_file.read_bytes(), self.private_file.read_bytes()

    def adopt(self, public: bytes, private: bytes) -> None:
        """Sign with a backup's key from now on. What was signed here still verifies."""
        with self._lock():
            known, brought = self.public_keys(), read_public_keys(public, "The backup's key")
            both = [*(key for key in known if key not in brought), *brought]
            write_whole(self.public_file, write_public_keys(both))
            write_whole(self.private_file, private)

    def _lock(self) -> FileLock:
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return FileLock(self.folder / "lock", mode=0o600)

    def _replace_key(self) -> Ed25519PrivateKey:
        key = Ed25519PrivateKey.generate()
        # The public half goes first, so that a crash cannot leave a key that nobody can check.
        write_whole(self.public_file, write_public_keys([*self.public_keys(), key.public_key()]))
        form = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8
        write_whole(self.private_file, key.private_bytes(*form, serialization.NoEncryption()))
        return key
