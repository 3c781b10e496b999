import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from psycopg.types.json import Jsonb

from metis_review.administration.verifying import keep_checkpoint, rotate_key
from metis_review.home import Home
from metis_review.ledger import checkpoints
from metis_review.ledger.coverage import Coverage
from metis_review.ledger.digests import digest
from metis_review.ledger.queries import entries, head
from metis_review.ledger.verification import verify
from metis_review.reviews.models import Judgment
from tests.ledger.tampering import as_superuser
from tests.stack import metis


@pytest.fixture
def signed(committed, firm, tmp_path):
    firm.ask("r1")
    firm.answer("paralegal", "supported")
    file = tmp_path / "checkpoint.json"
    file.write_bytes(checkpoints.sign([head(firm.project.pk)]))
    assert verify(firm.project.pk, files=[file]).ok
    return file


def cut_off(firm):
    last = head(firm.project.pk)
    as_superuser("DELETE FROM ledger_entry WHERE hash = %s", last.hash)


SWAP = (
    "UPDATE ledger_entry AS one SET (at, action, subject_type, subject_id, facts, covers) = "
    "(SELECT at, action, subject_type, subject_id, facts, covers FROM ledger_entry "
    "WHERE project_id = one.project_id AND sequence = 7 - one.sequence) "
    "WHERE sequence IN (3, 4) AND"
)


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        ("UPDATE ledger_entry SET actor_id = 0 WHERE sequence = 3 AND", "it was changed"),
        ("DELETE FROM ledger_entry WHERE sequence = 3 AND", "does not follow"),
        (SWAP, "it was changed"),
        ("UPDATE ledger_entry SET sequence = 999 WHERE sequence = 3 AND", "does not follow"),
        ("DELETE FROM ledger_entry WHERE sequence > 8 AND", "cut off"),
        ("DELETE FROM ledger_entry WHERE", "cut off"),
        ("UPDATE reviews_judgment SET note = 'x' WHERE", "judgment.locked"),
        ("DELETE FROM reviews_judgment WHERE stage = 'final' AND", "judgment.finished"),
        ("UPDATE decisions_decision SET allowed = '{contradicted}' WHERE", "decision.recorded"),
        ("DELETE FROM decisions_decision WHERE", "decision.recorded"),
        ("UPDATE gold_goldversion SET allowed = '{contradicted}' WHERE", "gold.versioned"),
        ("DELETE FROM gold_goldversion WHERE", "gold.versioned"),
        ("UPDATE records_record SET text = text || '.' WHERE", "records.imported"),
    ],
)
def test_what_the_superuser_changes_is_found(signed, firm, change, problem):
    as_superuser(f"{change} project_id = {firm.project.pk}")

    assert problem in verify(firm.project.pk, files=[signed]).problems[0]


def test_a_probability_of_nought_cannot_be_given_to_a_rating_that_had_none(signed, firm):
    as_superuser("UPDATE runs_rating SET probability = 0 WHERE project_id = %s", firm.project.pk)

    assert "ratings.imported" in verify(firm.project.pk).problems[0]


@pytest.mark.parametrize(
    ("table", "row_id", "changes"),
    [
        ("gold_goldversion", -1, {"field": "written", "decision_id": -1}),
        ("decisions_decision", 2**63 - 1, {"question_id": -1}),
        ("reviews_judgment", -1, {"question_id": -1}),
    ],
)
def test_a_row_that_the_superuser_adds_is_found(signed, firm, table, row_id, changes):
    as_superuser(
        f"INSERT INTO {table} SELECT (jsonb_populate_record(each, %s)).* FROM {table} AS each "
        "WHERE project_id = %s LIMIT 1",
        *(Jsonb(changes | {"id": row_id}), firm.project.pk),
    )

    done = metis(Home.current(), "ledger", "verify", "--project", firm.slug)
    as_superuser(f"DELETE FROM {table} WHERE id = {row_id}")

    assert done.returncode == 1
    assert f"1 of the rows in {table}" in done.stdout
    assert f"id {row_id}." in done.stdout


def test_what_is_committed_during_a_verification_is_not_taken_for_an_addition(signed, firm):
    assert verify(firm.project.pk, lambda done: firm.add_records("meanwhile")).ok
    assert firm.records("meanwhile").exists()


def test_a_chain_hashed_afresh_after_an_edit_is_found_only_by_a_checkpoint(signed, firm):
    as_superuser("UPDATE reviews_judgment SET note = 'x' WHERE project_id = %s", firm.project.pk)
    previous = ""
    for entry in entries(firm.project.pk).reverse():
        if entry.subject_type == "reviews.judgment":
            entry.covers = Coverage(Judgment.objects.filter(pk=entry.subject_id)).as_json()
        entry.previous, previous = previous, digest(entry.content() | {"previous": previous})
        as_superuser(
            "UPDATE ledger_entry SET covers = %s, previous = %s, hash = %s WHERE id = %s",
            *(Jsonb(entry.covers), entry.previous, previous, entry.pk),
        )

    assert verify(firm.project.pk).ok
    assert "rewritten" in verify(firm.project.pk, files=[signed]).problems[0]


def test_a_checkpoint_outlasts_later_entries_and_a_new_key(signed, firm):
    length = head(firm.project.pk).sequence
    firm.add_records("r2")

    rotate_key()

    result = verify(firm.project.pk, files=[signed])
    assert (result.ok, result.anchored, result.entries) == (True, length, length + 2)


def test_an_edited_checkpoint_is_rejected(signed, firm):
    signed.write_bytes(signed.read_bytes().replace(b'"payload":"ey', b'"payload":"ez'))

    assert "rejected" in verify(firm.project.pk, files=[signed]).problems[0]


def test_the_workers_own_checkpoints_count_without_being_named(signed, firm):
    for file in checkpoints.kept():
        file.unlink()
    keep_checkpoint()
    keep_checkpoint()

    cut_off(firm)

    assert len(checkpoints.kept()) == 1
    assert "cut off" in verify(firm.project.pk).problems[0]


def test_the_commands_sign_and_check_and_never_sign_what_fails(signed, firm, tmp_path):
    def run(*arguments):
        done = metis(Home.current(), "ledger", *arguments, "--project", firm.slug, "--json")
        return done.returncode, json.loads(done.stdout)["ok"]

    assert run("checkpoint", tmp_path / "first.json") == (0, True)
    cut_off(firm)
    assert run("checkpoint", tmp_path / "second.json") == (1, False)
    checkpoints.kept()[-1].unlink()

    assert run("verify", "--checkpoint", tmp_path / "first.json") == (1, False)
    assert not (tmp_path / "second.json").exists()


def test_an_auditor_takes_a_checkpoint_away_and_brings_it_back(committed, firm):
    auditor = firm.client("auditor")

    def check(**data):
        auditor.post(firm.url("verification"), data)
        firm.work()
        return auditor.get(firm.url("ledger")).text

    assert "Download the checkpoint" in check()
    taken = auditor.get(firm.url("checkpoint")).content
    assert "agreed with" in check(checkpoint=SimpleUploadedFile("c.json", taken))
    assert "not a signed envelope" in check(checkpoint=SimpleUploadedFile("c.json", b"\0"))
    (signed,) = checkpoints.read(taken, checkpoints.KeyStore.current().public_keys())
    as_superuser("DELETE FROM ledger_entry WHERE project_id = %s AND sequence >= %s", *signed[:2])

    assert "differs from a checkpoint" in check(checkpoint=SimpleUploadedFile("c.json", taken))
