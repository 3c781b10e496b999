"""What `metis doctor` looks at. Each check gives a finding, and says how to mend a bad one."""

import shutil
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from django.apps import apps
from django.conf import settings
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from metis_review.accounts.models import Project
from metis_review.database.sealing import HiddenWhenSealed
from metis_review.errors import BadInputError
from metis_review.home import Home
from metis_review.ledger.models import InsertOnly
from metis_review.manifests.key_store import KeyStore
from metis_review.operations.health import database_answers, passes, redis_answers
from metis_review.retention.purging import unscrubbed
from metis_review.work.heartbeats import living_workers
from metis_review.work.models import OwedWork

LEAST_FREE_BYTES = 2**30
MOST_DAYS_SINCE_BACKUP = 2

Result = Literal["ok", "warning", "fail"]
Found = tuple[Result, str]


class Finding(NamedTuple):
    name: str
    result: Result
    detail: str


def examine() -> Iterator[Finding]:
    """A stage whose ground is missing is left out, as it would only repeat the cause."""
    stages: list[list[Callable[[], Found]]] = [
        [_home, _disk, _signing_key, _redis, _database],
        [_migrations],
        [
            *(_durability, _roles, _sealing, _insert_only, _sign_in),
            *(_worker, _failed_jobs, _purges, _backup),
        ],
    ]
    for stage in stages:
        for check in stage:
            finding = Finding(check.__name__.strip("_").replace("_", " "), *check())
            yield finding
        if finding.result == "fail":
            return


def _home() -> Found:
    path = Home.current().path
    if path.stat().st_mode & 0o077:
        return "warning", f"Other users can enter {path}. Run: chmod 700 {path}"
    return "ok", str(path)


def _disk() -> Found:
    free = shutil.disk_usage(Home.current().path).free
    if free < LEAST_FREE_BYTES:
        return "warning", f"Only {free // 2**20:,} MB is free. Make room before it runs out."
    return "ok", f"{free // 2**30:,} GB is free."


def _signing_key() -> Found:
    store = KeyStore.current()
    if not store.private_file.exists() and not store.public_file.exists():
        return "ok", "It is made when it is first needed."
    if not store.private_file.exists():
        return "warning", f"{store.private_file} is missing. Put it back, or run: metis key rotate"
    try:
        if store.signing_key().public_key() not in store.public_keys():
            return "fail", f"{store.public_file} lacks the present key. Put it back from a backup."
    except (BadInputError, ValueError) as error:
        return "fail", str(error)
    return "ok", "It can be read, and only by its owner."


def _redis() -> Found:
    if passes(redis_answers):
        return "ok", "It answers."
    return "fail", "It does not answer. Run `metis up --detach`, or check REDIS_URL."


def _database() -> Found:
    if passes(database_answers):
        return "ok", f"PostgreSQL {_one('SHOW server_version')} answers."
    return "fail", "It does not answer. Run `metis up --detach`, or check DATABASE_URL."


def _migrations() -> Found:
    executor = MigrationExecutor(connection)
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        return "fail", "The tables are older than the program. Run: metis migrate"
    return "ok", "All are applied."


def _durability() -> Found:
    needed = ("fsync", "synchronous_commit", "full_page_writes")
    if off := [name for name in needed if _one(f"SHOW {name}") == "off"]:
        return "fail", f"A crash could lose judgments. In PostgreSQL, turn on {' and '.join(off)}."
    return "ok", "A commit reaches the disk before it is acknowledged."


def _roles() -> Found:
    if _one(
        "SELECT pg_has_role(session_user, relowner, 'MEMBER') FROM pg_class "
        "WHERE oid = 'ledger_entry'::regclass"
    ):
        return "warning", (
            "DATABASE_URL signs in as a superuser or as the tables' owner, who can lift their "
            "protections. Give it a role of its own, and keep this one for DATABASE_OWNER_URL."
        )
    return "ok", "The application's role is no superuser, and owns nothing."


def _sealing() -> Found:
    hidden = [
        model._meta.db_table
        for model in apps.get_models()
        if any(isinstance(each, HiddenWhenSealed) for each in model._meta.constraints)
    ]
    unguarded = "SELECT string_agg(name, ', ') FROM unnest(%s::text[]) name WHERE NOT "
    if open_tables := _one(unguarded + "row_security_active(name)", hidden):
        return "fail", f"Sealed rows can be read. Enable row level security on {open_tables}."
    return "ok", f"Row policies guard {len(hidden)} tables."


def _insert_only() -> Found:
    tables = [model._meta.db_table for model in apps.get_models() if issubclass(model, InsertOnly)]
    if open_tables := _one(
        "SELECT string_agg(name, ', ') FROM unnest(%s::text[]) name WHERE NOT EXISTS ("
        "SELECT FROM pg_trigger "
        "WHERE tgrelid = name::regclass AND tgname ~ 'insert_only' AND tgenabled = 'O')",
        tables,
    ):
        return "fail", f"Enable the triggers on {open_tables}, then run: metis ledger verify"
    return "ok", f"Triggers guard {len(tables)} tables."


def _sign_in() -> Found:
    if settings.SECOND_FACTOR_FOR_ALL:
        return "ok", "Everyone needs a second factor."
    if settings.BEYOND_LOOPBACK:
        return "warning", "Some roles need only a password. Set METIS_SECOND_FACTOR_FOR_ALL=true"
    return "ok", "Only this machine can reach the server."


def _purges() -> Found:
    if count := len(unscrubbed()):
        return "warning", f"PostgreSQL's files hold old copies of {count:,}. Run: metis scrub"
    return "ok", "None has left old copies behind."


def _worker() -> Found:
    if count := living_workers().count():
        return "ok", f"{count} running."
    return "fail", "None is running. Run `metis up --detach`, or `metis worker`."


def _failed_jobs() -> Found:
    if count := OwedWork.objects.filter(failed=True).count():
        return "warning", f"{count:,} given up. Try them again under Settings, Background work."
    return "ok", "None."


def _backup() -> Found:
    note: Path = Home.current().last_backup
    if not Project.objects.exists():
        return "ok", "There is nothing to back up yet."
    if not note.exists():
        return "warning", "None has been taken. Run: metis backup FILE"
    days = (time.time() - note.stat().st_mtime) / 86400
    if days > MOST_DAYS_SINCE_BACKUP:
        return "warning", f"The last was {days:.0f} days ago. Run: metis backup FILE"
    return "ok", f"The last went to {note.read_text()}, {days * 24:.0f} hours ago."


def _one(query: str, *values: list[str]) -> object:
    with connection.cursor() as cursor:
        cursor.execute(query, values)
        return cursor.fetchone()[0]
