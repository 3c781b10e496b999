"""`metis backup`, `restore`, `scrub` and `doctor`; and `migrate`, `web` and `worker`."""

import os
import sys
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from metis_review.cli.output import FAILED, Json, file_errors, report
from metis_review.cli.session import connect, load_django
from metis_review.errors import BadInputError
from metis_review.home import DATABASE, Home

if TYPE_CHECKING:
    from metis_review.operations.backup import Contents

BackupFile = Annotated[Path, typer.Argument(help="The backup: a zip file, perhaps encrypted.")]


def backup(
    file: BackupFile,
    encrypt_to: Annotated[
        list[str] | None,
        typer.Option(envvar="METIS_BACKUP_ENCRYPT_TO", help="An age public key. May be repeated."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Write the database, the stored files and the keys to one file, while people go on working."""
    if file.is_dir() or not file.parent.is_dir():
        raise BadInputError(f"Cannot write {file}. Name a file in a folder that exists.")
    connect()
    from metis_review.operations.backup import back_up

    with file_errors():
        contents = back_up(file, encrypt_to or ())
    advice = (
        "It is encrypted, and cannot be restored without a secret key."
        if encrypt_to
        else "It holds every record and key, and is not encrypted. See: metis key for-backups"
    )
    _report(file, contents, "Backed up", advice, as_json, encrypted=bool(encrypt_to))


def make_backup_key(
    file: Annotated[Path, typer.Argument(help="A new file, for the secret key.")],
    as_json: Json = False,
) -> None:
    """Make a pair of keys for encrypting backups."""
    from metis_review.operations.encryption import make_key

    with file_errors():
        public = make_key(file)
    text = (
        f"Move {file} off this machine and keep it safe: no backup can be restored without it.\n"
        f"To encrypt every backup, set:\nMETIS_BACKUP_ENCRYPT_TO={public}"
    )
    report({"file": file, "public_key": public}, text, as_json)


def restore(
    file: BackupFile,
    key: Annotated[Path | None, typer.Option(help="The secret key, if it is encrypted.")] = None,
    as_json: Json = False,
) -> None:
    """Fill a running installation that has no project from a backup."""
    connect()
    from metis_review.operations.restore import restore
    from metis_review.servers.control import Supervisor

    with file_errors():
        contents = restore(file, key)
    # They read the secret key as they start.
    restarted = Supervisor(Home.current()).restart_application()
    advice = "Now run" if restarted else "Restart every web server and worker, then run"
    _report(file, contents, "Restored", f"{advice}: metis ledger verify", as_json)


def scrub(as_json: Json = False) -> None:
    """Clear PostgreSQL's files of what purges erased. Pages wait while a table is rewritten."""
    connect()
    from rich.console import Console

    from metis_review.operations.scrubbing import scrub
    from metis_review.servers.postgres import Postgres

    is_ours = not os.environ.get("DATABASE_URL")
    with (
        Postgres(Home.current()).connect(DATABASE) if is_ours else nullcontext() as superuser,
        Console(stderr=True).status("Waiting for older transactions") as status,
    ):
        matters = scrub(superuser, status.update)
    text = f"Every table is rewritten. Purged matters newly cleared: {matters:,}."
    if not is_ours:
        text += "\nYour PostgreSQL's write-ahead log, replicas and archives are yours to clear."
    report({"ok": True, "matters": matters, "log_overwritten": is_ours}, text, as_json)


def doctor(as_json: Json = False) -> None:
    """Check the servers, the safeguards, the keys and the backups, and say how to mend a fault."""
    load_django()
    from metis_review.operations.doctor import examine

    findings = list(examine())
    ok = all(each.result != "fail" for each in findings)
    text = "\n".join(f"{each.result:8} {each.name:12} {each.detail}" for each in findings)
    report({"ok": ok, "checks": [each._asdict() for each in findings]}, text, as_json)
    raise typer.Exit(0 if ok else FAILED)


def migrate(as_json: Json = False) -> None:
    """Make the tables, or bring them up to date. `metis up` does this by itself."""
    load_django()
    from django.conf import settings

    from metis_review.intake.first_account import invitation_path
    from metis_review.servers.migrate import migrate

    value: dict[str, object] = {"applied": migrate()}
    text = "The tables are up to date."
    if path := invitation_path():
        address = settings.SITE_URL + path
        value["first_account_url"] = address
        text += f"\n\nMake the first account at this address, which works once:\n{address}"
    report(value, text, as_json)


def web(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=1, max=65535)] = 8000,
    processes: Annotated[int, typer.Option(min=1)] = 2,
) -> None:
    """Run only the web server, in the foreground, for a service manager."""
    from metis_review.servers.web import arguments

    _become(*arguments(host, port, processes))


def worker() -> None:
    """Run only a worker, in the foreground, for a service manager."""
    _become("metis_review.jobs")


def _become(*module: str) -> None:
    connect()
    os.execv(sys.executable, [sys.executable, "-P", "-m", *module])


def _report(
    file: Path, contents: "Contents", verb: str, advice: str, as_json: bool, **more: bool
) -> None:
    rows, files, at = contents.rows, len(contents.files), contents.taken_at
    value = {"ok": True, "file": file, "rows": rows, "files": files, "taken_at": at.isoformat()}
    text = f"{verb} {rows:,} rows and {files:,} files, as at {at:%Y-%m-%d %H:%M:%S} UTC.\n{advice}"
    report(value | more, text, as_json)
