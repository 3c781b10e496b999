"""The private PostgreSQL: one cluster in the home, reached by a socket only."""

import os
import pwd
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from typing import Any

import psycopg

from metis_review.home import DATABASE, DATABASE_PORT, OWNER_ROLE, WEB_ROLE, Home
from metis_review.servers.processes import ServerError
from metis_review.servers.programs import program
from metis_review.servers.server import Server

SUPERUSER = "postgres"
# PostgreSQL refuses to run as root, so root lends it the first of these accounts that exists.
ACCOUNTS = ("metis", "postgres", "nobody")
SETTINGS = {
    "listen_addresses": "",
    "port": DATABASE_PORT,
    "timezone": "UTC",
    # Compiling takes longer than any of our queries.
    "jit": "off",
    # The default method would take a third of an import's time.
    "default_toast_compression": "lz4",
    # Frees the locks of a client that was killed in the middle of a query.
    "client_connection_check_interval": "1s",
    # A failed statement, and the row that it failed on, may quote a record.
    "log_min_messages": "log",
    "log_min_error_statement": "panic",
    "log_error_verbosity": "terse",
}
CREATE_ROLES = f"""
    CREATE ROLE metis_app NOLOGIN;
    CREATE ROLE metis_custody NOLOGIN;
    CREATE ROLE {OWNER_ROLE} LOGIN IN ROLE metis_app, metis_custody;
    CREATE ROLE {WEB_ROLE} LOGIN NOINHERIT IN ROLE metis_app, metis_custody;
"""


class Postgres(Server):
    name = "postgres"
    stop_signal = signal.SIGINT  # its "fast" shutdown, which does not wait for clients
    seconds_to_stop = 30.0
    seconds_to_start = 600.0  # recovery after a crash replays the log

    def __init__(self, home: Home) -> None:
        super().__init__(home)
        self.data = home.path / "postgres"
        self.socket_folder = home.sockets / "postgres"
        self.account = _account_for_root() if os.geteuid() == 0 else None

    def start(self) -> None:
        if not self.data.exists():
            self._create_cluster()
        shutil.rmtree(self.socket_folder, ignore_errors=True)
        for folder in (self.data, self.socket_folder):
            self._provide(folder)
        # Our lock shows that no server is left. PostgreSQL would go by a pid that may be reused.
        (self.data / "postmaster.pid").unlink(missing_ok=True)
        settings = SETTINGS | self._access() | {"unix_socket_directories": self.socket_folder}
        self._run("postgres", self.data, *(f"--{key}={value}" for key, value in settings.items()))

    def is_ready(self) -> bool:
        try:
            self.connect().close()
        except psycopg.OperationalError:
            return False
        return True

    def wait_until_ready(self) -> None:
        super().wait_until_ready()
        with self.connect() as connection:
            if not connection.execute(
                "SELECT FROM pg_roles WHERE rolname = %s", [OWNER_ROLE]
            ).rowcount:
                connection.execute(CREATE_ROLES)
            if not connection.execute(
                "SELECT FROM pg_database WHERE datname = %s", [DATABASE]
            ).rowcount:
                connection.execute(f"CREATE DATABASE {DATABASE} OWNER {OWNER_ROLE}")

    def connect(self, database: str = "postgres") -> psycopg.Connection[Any]:
        """As the superuser."""
        return psycopg.connect(
            host=str(self.socket_folder),
            port=DATABASE_PORT,
            user=SUPERUSER,
            dbname=database,
            autocommit=True,
        )

    def _create_cluster(self) -> None:
        # Built aside, so that an interrupted first start leaves no half-made cluster.
        draft = self.data.with_suffix(".new")
        shutil.rmtree(draft, ignore_errors=True)
        self._provide(draft)
        initdb = self._run(
            "initdb",
            draft,
            f"--username={SUPERUSER}",
            "--auth=reject",
            "--encoding=UTF8",
            # The built-in collation does not change with the system's, which would spoil indexes.
            "--locale-provider=builtin",
            "--builtin-locale=C.UTF-8",
            f"--lc-ctype={'en_US.UTF-8' if sys.platform == 'darwin' else 'C.UTF-8'}",
        )
        if initdb.wait():
            raise self.failure()
        draft.rename(self.data)

    def _access(self) -> dict[str, Path]:
        """The socket's folder keeps others out, except a lent account, which may be shared."""
        method = "peer map=metis" if self.account else "trust"
        files = {}
        for setting, rule in (
            ("hba_file", f"local all all {method}"),
            ("ident_file", "metis root all"),
        ):
            file = files[setting] = self.home.sockets / setting
            file.write_text(f"{rule}\n")
            file.chmod(0o644)
        return files

    def _provide(self, folder: Path) -> None:
        folder.mkdir(exist_ok=True)
        folder.chmod(0o700)
        if self.account and folder.stat().st_uid != self.account.pw_uid:
            for path in (*folder.rglob("*"), folder):
                os.lchown(path, self.account.pw_uid, self.account.pw_gid)

    def _run(self, name: str, data: Path, *arguments: str) -> subprocess.Popen[bytes]:
        options: dict[str, Any] = {"cwd": data, "env": {"LC_ALL": "C"}}
        if self.account:
            options |= {
                "user": self.account.pw_uid,
                "group": self.account.pw_gid,
                "extra_groups": [],
            }
            if sys.platform == "linux":
                # Root enters the folder before it changes user, so the home can stay closed.
                data = Path("/proc/self/cwd")
        try:
            return self.spawn([program(self.home, name), "-D", data, *arguments], **options)
        except PermissionError as error:
            raise ServerError(
                f"PostgreSQL cannot be run from {self.home.cache}: {error.strerror}. "
                "Set METIS_CACHE to a folder that every user can enter."
            ) from error


def _account_for_root() -> pwd.struct_passwd:
    known = {account.pw_name: account for account in pwd.getpwall()}
    for name in ACCOUNTS:
        if name in known:
            return known[name]
    raise ServerError("PostgreSQL cannot run as root. Create a system user named metis for it.")
