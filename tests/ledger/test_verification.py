import pytest
from django.db import connection, connections, transaction
from hypothesis import given
from hypothesis import strategies as st
from psycopg.types.json import Jsonb

from metis_review.ledger.digests import digest
from metis_review.ledger.models import Entry
from metis_review.ledger.verification import verify
from tests.firm import Firm

TEXT = st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=8)
JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats(allow_nan=False, allow_infinity=False)
    | TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=3),
    max_leaves=8,
)


@given(value=JSON)
def test_a_digest_is_the_same_after_postgresql_has_stored_the_value(db, value):
    with connection.cursor() as cursor:
        cursor.execute("SELECT %s::jsonb::text", [Jsonb(value)])
        stored = Entry._meta.get_field("facts").from_db_value(
            cursor.fetchone()[0], None, connection
        )

    assert digest(stored) == digest(value)


def test_the_ledger_holds_no_text(firm):
    firm.ask("r1", rationale="scarlet ibis")
    firm.answer("paralegal", "supported", note="blue heron")

    exported = str(firm.export("ledger"))

    assert not [word for word in ("ibis", "heron", "courier", "supported") if word in exported]


def as_owner(table, sql):
    with transaction.atomic(using="owner"), connections["owner"].cursor() as cursor:
        cursor.execute(f"ALTER TABLE {table} DISABLE TRIGGER USER")
        cursor.execute(sql)
        cursor.execute("SET CONSTRAINTS ALL IMMEDIATE")
        cursor.execute(f"ALTER TABLE {table} ENABLE TRIGGER USER")


@pytest.mark.parametrize(
    ("table", "change", "problem"),
    [
        ("ledger_entry", "UPDATE {} SET actor_id = 0 WHERE sequence = 3 AND", "it was changed"),
        ("ledger_entry", "DELETE FROM {} WHERE sequence = 3 AND", "does not follow"),
        ("reviews_judgment", "UPDATE {} SET note = 'x' WHERE", "judgment.locked"),
        ("decisions_decision", "UPDATE {} SET rationale = 'x' WHERE", "decision.recorded"),
        ("gold_goldversion", "DELETE FROM {} WHERE", "gold.versioned"),
        ("records_record", "UPDATE {} SET text = text || '.' WHERE", "records.imported"),
    ],
)
def test_tampering_behind_the_triggers_back_is_found(committed, table, change, problem):
    firm = Firm()
    firm.ask("r1")
    firm.answer("paralegal", "supported")
    assert verify(firm.project.pk).ok

    as_owner(table, f"{change.format(table)} project_id = {firm.project.pk}")

    assert problem in verify(firm.project.pk).problems[0]
