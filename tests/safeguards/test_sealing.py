import pytest
from django.apps import apps
from django.db import DatabaseError, connection, transaction

from metis_review.database.custody import custody
from metis_review.records.importing import ImportRefusedError
from metis_review.records.models import InMatter, Matter, Partition, Record
from metis_review.reports.exports import EXPORTS
from metis_review.rules.authority import Role
from metis_review.runs.actions.registering import register
from metis_review.runs.actions.running import start_run
from metis_review.runs.models import Candidate
from metis_review.work.models import OwedWork
from pipeline.candidates import parse_config
from tests.crawl import crawl
from tests.firm import FIELD
from tests.stand_in import StandIn

MARKER = "heliotrope"
SEALED = {"id": "s1", "title": MARKER, "text": f"The {MARKER} notice was delivered by hand."}


@pytest.fixture
def sealed(firm):
    firm.add_records(SEALED, partition=Partition.SEALED)
    with custody():
        return firm.record("s1")


def one(sql):
    with connection.cursor() as cursor:
        cursor.execute(sql)
        return cursor.fetchone()


def test_tests_and_the_product_run_as_a_role_that_is_no_superuser_and_no_owner(db):
    for role in ("current_user", "session_user"):
        assert one(f"SELECT rolsuper OR rolbypassrls FROM pg_roles WHERE rolname = {role}") == (
            False,
        )
        assert one(f"SELECT count(*) FROM pg_tables WHERE tableowner = {role}") == (0,)


def test_every_table_with_a_matters_content_has_row_level_security(db):
    tables = [m._meta.db_table for m in apps.get_models() if issubclass(m, InMatter) or m is Matter]

    assert len(tables) > 10
    for table in tables:
        assert one(f"SELECT relrowsecurity FROM pg_class WHERE relname = '{table}'") == (True,), (
            table
        )


def test_the_ordinary_role_can_neither_read_nor_write_a_sealed_row(firm, sealed):
    assert one(f"SELECT count(*) FROM records_record WHERE id = {sealed.pk}") == (0,)
    assert Matter.objects.filter(pk=sealed.matter_id).update(partition="development") == 0
    with pytest.raises(DatabaseError, match="permission denied"), transaction.atomic():
        one("DELETE FROM sealed_matters RETURNING id")
    sealed.pk, sealed.key = None, "s2"
    with pytest.raises(DatabaseError, match="row-level security"), transaction.atomic():
        sealed.save()


def test_custody_ends_with_its_block_even_on_an_error(sealed):
    def fail_in_custody():
        with custody():
            assert Record.objects.filter(pk=sealed.pk).exists()
            raise KeyError

    with pytest.raises(KeyError):
        fail_in_custody()

    assert not Record.objects.filter(pk=sealed.pk).exists()


def test_sealed_text_reaches_no_page_export_log_job_or_model(firm, sealed, caplog, monkeypatch):
    monkeypatch.setenv("STAND_IN_API_KEY", "not a key")
    firm.doubt("r1")
    with StandIn() as server:
        config = parse_config(server.config())
        firm.set_policy(allowed_destinations=(config.destination,))
        start_run(firm.operator, register(firm.operator, Candidate, "hosted", config))
        jobs = str(list(OwedWork.objects.values()))
        firm.work()
    guesses = [
        firm.url("record", sealed.pk),
        firm.url("record_text", sealed.pk),
        firm.url("case", sealed.pk, FIELD),
    ]

    pages = [page for role in Role for page in crawl(firm, role, *guesses).values()]
    exports = [str(firm.export(kind)) for kind in EXPORTS]
    everything = "\n".join([*pages, *exports, jobs, caplog.text, str(server.requests)])

    assert "A courier delivered" in str(server.requests)
    assert MARKER not in everything


def test_a_clash_with_a_sealed_record_is_refused_without_quoting_it(firm, sealed):
    copy = {"id": "d1", "text": SEALED["text"].upper().replace(" ", "  ")}
    same_id = {"id": "s1", "matter": "other", "text": "Anything."}

    with pytest.raises(ImportRefusedError) as refusal:
        firm.add_records(copy, same_id)

    reasons = [rejection.reason for rejection in refusal.value.report.rejected]
    assert len(reasons) == 2
    assert "sealed partition" in reasons[0]
    assert MARKER not in str(reasons).lower()
