"""Where one installation keeps its state, and how its servers are reached."""

import hashlib
import os
import secrets
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import platformdirs

from metis_review.errors import BadInputError
from metis_review.locks import is_held

DATABASE = "metis"
DATABASE_PORT = 5432  # only names the socket
OWNER_ROLE = "metis_owner"
WEB_ROLE = "metis_web"


@dataclass(frozen=True)
class Home:
    path: Path

    @classmethod
    def current(cls) -> Self:
        return cls(_folder("METIS_HOME", "/var/lib/metis", platformdirs.user_data_dir("metis")))

    @property
    def cache(self) -> Path:
        """Downloaded servers and models, which all homes share."""
        return _folder("METIS_CACHE", "/var/cache/metis", platformdirs.user_cache_dir("metis"))

    @property
    def originals(self) -> Path:
        return self.path / "originals"

    @property
    def checkpoints(self) -> Path:
        return self.path / "checkpoints"

    @property
    def last_backup(self) -> Path:
        """A note of where the last backup went. Its own time says when."""
        return self.path / "last_backup"

    @property
    def secret_key_file(self) -> Path:
        return self.path / "secret_key"

    @property
    def logs(self) -> Path:
        return self.path / "logs"

    @property
    def run(self) -> Path:
        """What says which processes are running. Nothing in it outlasts them."""
        return self.path / "run"

    @property
    def sockets(self) -> Path:
        """Outside the home, because a socket's path may have only about 100 bytes."""
        digest = hashlib.sha256(bytes(self.path)).hexdigest()[:16]
        folder = Path("/tmp") / f"metis-{os.geteuid()}-{digest}"
        with suppress(FileNotFoundError):
            if folder.lstat().st_uid != os.geteuid():
                raise BadInputError(f"{folder} belongs to another user. Have it removed.")
        return folder

    @property
    def database_url(self) -> str:
        return os.environ.get("DATABASE_URL") or self._private_database_url(WEB_ROLE)

    @property
    def owner_url(self) -> str:
        given = os.environ.get("DATABASE_OWNER_URL") or os.environ.get("DATABASE_URL")
        return given or self._private_database_url(OWNER_ROLE)

    @property
    def redis_url(self) -> str:
        return os.environ.get("REDIS_URL") or f"unix://{self.sockets}/redis.sock?db=0"

    @property
    def url(self) -> str | None:
        """The address of the web server, if it is running."""
        with suppress(FileNotFoundError):
            if is_held(self.run / "web.pid"):
                return (self.run / "url").read_text() or None
        return None

    def _private_database_url(self, role: str) -> str:
        # A port is named so that PGPORT, set for some other server, is not applied to this one.
        return f"postgres://{role}@:{DATABASE_PORT}/{self.sockets}/postgres/{DATABASE}"

    def create(self) -> None:
        try:
            for folder in (self.path, self.logs, self.run):
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise BadInputError(
                f"Cannot keep data in {self.path}: {error.strerror}. "
                "Set METIS_HOME to a folder that you can write to."
            ) from error

    def secret_key(self) -> str:
        if given := os.environ.get("SECRET_KEY"):
            return given
        file = self.secret_key_file
        if not os.access(file, os.R_OK):
            self.create()
            # A link appears whole and never replaces, so racing processes agree on one key.
            with tempfile.NamedTemporaryFile("w", dir=self.path) as draft:
                draft.write(secrets.token_urlsafe(50))
                draft.flush()
                os.fsync(draft.fileno())
                with suppress(FileExistsError):
                    os.link(draft.name, file)
        return file.read_text().strip()


def _folder(variable: str, for_root: str, for_others: str) -> Path:
    default = for_root if os.geteuid() == 0 else for_others
    return Path(os.environ.get(variable) or default).expanduser().resolve()
