from django.db import connection
from hypothesis import given
from hypothesis import strategies as st
from psycopg.types.json import Jsonb

from metis_review.ledger.digests import digest
from metis_review.ledger.models import Entry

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
