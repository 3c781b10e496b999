from datetime import date

import pytest
from django.db import connection

from metis_review.database.copying import ids_with_keys
from metis_review.errors import BadInputError
from metis_review.ledger.verification import verify
from metis_review.records.models import Record


def test_copied_rows_keep_their_order_and_content_and_the_ledger_covers_them(firm):
    texts = [f"\\N\t📎\r\n{n} " + "clause " * (n * 37 % 900) for n in range(60)]
    more = {"date": "2024-03-31", "fee": 1e30, "parties": [{"name": "Café", "share": 0.5}]}
    firm.add_records(*({"id": f"r{n}", "text": text} | more for n, text in enumerate(texts)))

    stored = Record.objects.filter(project=firm.project).select_related("matter").order_by("id")
    assert [(each.matter.key, each.text) for each in stored] == [
        (f"r{n}", text) for n, text in enumerate(texts)
    ]
    assert (stored[0].date, stored[0].metadata["parties"]) == (date(2024, 3, 31), more["parties"])
    assert verify(firm.project.pk).ok


@pytest.mark.parametrize("spelling", ["ACME Ltd", "acme  ltd.", "Acme\u00a0Ltd"])
def test_a_matter_spelt_otherwise_in_a_later_import_is_refused(firm, spelling):
    firm.add_records({"id": "a", "text": "A lease.", "matter": "Acme Ltd"})

    with pytest.raises(BadInputError, match="is also spelt “Acme Ltd”"):
        firm.add_records({"id": "b", "text": "A notice.", "matter": spelling})
    assert firm.add_records({"id": "b", "text": "A notice.", "matter": "Acme Ltd"}).added == 1


def test_looking_up_keys_reads_no_more_rows_than_it_finds(firm):
    def rows_read():
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT seq_tup_read + idx_tup_fetch FROM pg_stat_xact_user_tables "
                "WHERE relname = 'records_record'"
            )
            return cursor.fetchone()[0]

    firm.add_records(*(f"r{n}" for n in range(2000)))
    before = rows_read()

    assert len(ids_with_keys(Record, firm.project.pk, ["r1", "r1999", "absent"])) == 2
    assert rows_read() - before == 2
