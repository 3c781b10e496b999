import json

import pytest
from django.db import connection, transaction

from metis_review.errors import BadInputError
from metis_review.home import DATABASE, Home
from metis_review.ledger.verification import verify
from metis_review.operations import scrubbing
from metis_review.operations.doctor import examine
from metis_review.retention.actions import decide
from metis_review.retention.steps import Kind
from metis_review.reviews.actions.drafting import save_draft
from metis_review.reviews.models import Draft, Stage
from metis_review.servers.postgres import Postgres
from tests.firm import text_of
from tests.stack import metis

MARK = "saffronhoopoe"


def folders_holding_it():
    postgres = Postgres(Home.current())
    with postgres.connect(DATABASE) as superuser:
        superuser.execute("CHECKPOINT")
    files = (path for path in postgres.data.rglob("*") if path.is_file())
    holding = (path for path in files if MARK.encode() in path.read_bytes())
    return {path.relative_to(postgres.data).parts[0] for path in holding}


def test_a_scrub_leaves_no_word_of_a_purged_matter_in_postgresqls_files(committed, firm):
    keys = [f"{MARK}-{number}" for number in range(3)]
    firm.add_records(*({"id": key, "matter": "doomed", "text": text_of(key)} for key in keys))
    firm.ask(*keys, rationale=MARK)
    Draft.objects.all().delete()  # so that the purge empties a table whose statistics quote it
    for key in keys:
        save_draft(firm.actor("paralegal"), firm.question(key), Stage.INITIAL, {"note": MARK})
    with Postgres(Home.current()).connect(DATABASE) as superuser:
        superuser.execute("ANALYZE reviews_draft, runs_attempt")
    matter = firm.record(keys[0]).matter_id
    decide(firm.actor("admin"), Kind.PURGE_ORDERED, [matter], "It has ended.")
    firm.work()

    def reminders():
        page = firm.client("admin").get(firm.url("matter_retention", matter)).text
        return ["metis scrub" in text for text in (page, str(list(examine())))]

    assert (folders_holding_it(), reminders()) == ({"base", "pg_wal"}, [True, True])

    done = metis(Home.current(), "scrub", "--json")

    assert json.loads(done.stdout)["matters"] >= 1
    assert (folders_holding_it(), reminders()) == (set(), [False, False])
    assert verify(firm.project.pk).ok


def test_it_claims_nothing_while_an_older_transaction_could_keep_old_rows(committed, monkeypatch):
    monkeypatch.setattr(scrubbing, "PATIENCE_SECONDS", 0.2)

    with transaction.atomic():
        connection.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        with pytest.raises(BadInputError, match="Run this again"):
            scrubbing.scrub(None, pytest.fail)
