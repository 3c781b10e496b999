from contextlib import suppress

import pytest
from django.db import DataError, OperationalError, connection, transaction

from metis_review.database import statements
from metis_review.database.statements import execute

NOTE = "SELECT set_config('metis.note', %s, false)"


def test_values_keep_their_types_from_one_call_to_the_next(db):
    for value in (1, 2**40, "50% o'clock $1", [1, 2], True, None):
        assert execute("SELECT %s, '100%%'", [value]).rows == [(value, "100%")]


def test_a_transaction_covers_its_first_statement_and_its_plan_outlives_it(committed):
    execute(NOTE, ["kept"])
    with suppress(ZeroDivisionError), transaction.atomic():
        execute(NOTE, ["undone"])
        raise ZeroDivisionError

    assert execute("SELECT current_setting('metis.note')", []).rows == [("kept",)]
    assert execute(NOTE, ["again"]).rows == [("again",)]


def test_errors_are_djangos_and_a_new_connection_plans_anew(committed):
    with pytest.raises(DataError):
        execute("SELECT 1 / %s", [0])
    connection.connection.close()
    with pytest.raises(OperationalError):
        execute("SELECT 1 / %s", [1])

    connection.close()
    assert execute("SELECT 1 / %s", [1]).rows == [(1,)]


def test_a_connection_keeps_a_bounded_number_of_plans(db, monkeypatch):
    monkeypatch.setattr(statements, "MOST_KEPT", 5)
    for number in [*range(12), 0]:
        assert execute(f"SELECT {number}", []).rows == [(number,)]
    assert execute("SELECT count(*) <= 5 FROM pg_prepared_statements", []).rows == [(True,)]
