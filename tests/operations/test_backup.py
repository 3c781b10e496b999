import json
import shutil
import threading
from contextlib import contextmanager

from django.core.cache import cache
from django.db import connections
from redis import Redis

from metis_review.administration.verifying import rotate_key
from metis_review.home import Home
from metis_review.ledger.queries import head
from metis_review.manifests.key_store import KeyStore
from metis_review.operations import tables
from metis_review.operations.backup import back_up
from metis_review.releases.models import Manifest
from metis_review.reports.export_rows import Selection
from metis_review.reports.exports import export_file
from metis_review.servers.control import Supervisor
from tests import admitting
from tests.intake.sending import Sender
from tests.stack import FIRST_PORT, metis

KINDS = ("records", "outputs", "signals", "variants", "questions", "decisions", "gold", "ledger")


@contextmanager
def running(path):
    home = Home(path)
    supervisor = Supervisor(home)
    supervisor.up(FIRST_PORT, detach=False)
    try:
        yield home
    finally:
        supervisor.down()
        shutil.rmtree(path)


def test_a_backup_under_load_restores_the_moment_at_which_it_began(
    committed, firm, tmp_path, monkeypatch
):
    admitting.release(firm)
    rotate_key()
    sender = Sender(firm, "developer")
    sender.send({"letter.txt": b"A letter that came as a file."})
    sender.confirm()
    firm.ask(*(f"load-{number}" for number in range(4)))
    firm.answer("paralegal", "supported")
    firm.work()
    before = {
        kind: b"".join(export_file(firm.operator, kind, Selection(), "jsonl")).decode().splitlines()
        for kind in KINDS
    }
    length = head(firm.project.pk).sequence

    def review():
        firm.answer("paralegal", "contradicted")
        connections.close_all()

    def copy_while_others_commit(cursor, table, *rest, copy=tables.copy_out):
        if table in ("decisions_decision", "ledger_entry", "reviews_judgment"):
            reviewer = threading.Thread(target=review)
            reviewer.start()
            reviewer.join()
        return copy(cursor, table, *rest)

    monkeypatch.setattr(tables, "copy_out", copy_while_others_commit)
    file = tmp_path / "backup.zip"
    back_up(file)
    assert head(firm.project.pk).sequence > length
    assert file.stat().st_mode & 0o077 == 0
    cut = tmp_path / "cut.zip"
    cut.write_bytes(file.read_bytes()[:-100])

    with running(tmp_path / "home") as home:
        assert "damaged" in metis(home, "restore", cut).stderr
        restored = metis(home, "restore", file, "--json")
        assert restored.returncode == 0, restored.stderr

        assert metis(home, "ledger", "verify", "--project", firm.slug).returncode == 0
        for kind, rows in before.items():
            lines = metis(home, "export", kind, "--project", firm.slug).stdout.splitlines()
            # The worker has gone on since, and exports are themselves logged.
            assert lines[: len(rows) if kind == "ledger" else None] == rows
        originals = [path.read_bytes() for path in home.originals.rglob("*") if path.is_file()]
        assert b"A letter that came as a file." in originals
        assert home.secret_key_file.read_text() == Home.current().secret_key()

        manifest = Manifest.objects.get(nomination__project=firm.project)
        for name, text in (manifest.exhibits | {"manifest.json": manifest.envelope}).items():
            (tmp_path / name).write_text(text)
        key = KeyStore(home.path / "keys").public_file
        assert metis(home, "verify", tmp_path / "manifest.json", "--key", key).returncode == 0

        again = metis(home, "restore", file)
        assert (again.returncode, "never overwrites" in again.stderr) == (2, True)
        assert json.loads(metis(home, "doctor", "--json").stdout)["ok"]


def test_an_encrypted_backup_restores_only_with_its_key_and_old_counts_are_forgotten(
    committed, firm, tmp_path, monkeypatch
):
    firm.add_records("r1")
    here, file, key = Home.current(), tmp_path / "backup.age", tmp_path / "key"
    made = metis(here, "key", "for-backups", key, "--json")
    monkeypatch.setenv("METIS_BACKUP_ENCRYPT_TO", json.loads(made.stdout)["public_key"])

    assert json.loads(metis(here, "backup", file, "--json").stdout)["encrypted"]

    assert b"contents.json" not in file.read_bytes()
    with running(tmp_path / "home") as home, Redis.from_url(home.redis_url) as redis:
        redis.set(count := cache.make_key("count:runs.Signal:earlier"), 7)
        assert "Add --key" in metis(home, "restore", file).stderr
        assert redis.exists(count)
        assert metis(home, "restore", file, "--key", key).returncode == 0
        assert not redis.exists(count)
        exported = metis(home, "export", "records", "--project", firm.slug).stdout
    assert json.loads(exported)["text"] == firm.record("r1").text
