import pytest

from pipeline.text.clauses import clauses


@pytest.mark.parametrize(
    "line", ["8. Remedies.", "TERM", "5. Return of property", "Law and Venue:"]
)
def test_a_caption_is_a_heading(line):
    assert [clause.is_heading for clause in clauses(line)] == [True]


@pytest.mark.parametrize("line", ["He did not pay.", "(b) pay the rent", "(a) Acme Ltd; and"])
def test_a_short_sentence_or_item_is_no_heading(line):
    assert [clause.is_heading for clause in clauses(line)] == [False]


def test_a_lead_in_governs_its_list_and_no_more():
    found = clauses("DUTIES\nThe Tenant shall:\n(a) pay;\n(b) repair.\nThe Landlord may enter.")
    assert [clause.lead_in for clause in found] == [None, None, 1, 1, None]
    assert [clause.heading for clause in found] == [None, 0, 0, 0, 0]
