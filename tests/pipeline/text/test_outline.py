from hypothesis import given

from pipeline.text.outline import LONGEST_TITLE, outline
from tests.pipeline.text.strategies import quick, texts

LEASE = """LEASE OF PREMISES

Article IV Payments

  1. Rent. The Tenant shall pay monthly.

1.1 Interest: it runs from the due date.

(a) at four per cent;

2. The Tenant shall keep the Premises and every fixture in them in good repair at all times.

12 Harbour Road

BY: ________
"""


def test_the_outline_has_headings_and_captions_but_no_list_items_or_addresses():
    assert [heading.title for heading in outline(LEASE)] == [
        "LEASE OF PREMISES",
        "Article IV Payments",
        "1. Rent",
        "1.1 Interest",
        "2. The Tenant shall keep the Premises and every fixture in them in…",
    ]


@quick
@given(texts)
def test_each_heading_is_short_and_starts_where_it_points(text):
    for start, title in outline(text):
        assert len(title) <= LONGEST_TITLE + 1
        assert " ".join(text[start:].split()).startswith(title.removesuffix("…"))
        assert not text[start].isspace()
