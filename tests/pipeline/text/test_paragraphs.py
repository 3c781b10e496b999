import textwrap

import pytest
from hypothesis import given

from pipeline.text.paragraphs import LONGEST_PARAGRAPH, paragraphs
from tests.pipeline.text.strategies import quick, texts

CLAUSE = "The Tenant shall pay the Rent to the Landlord on the first Business Day of each month. "


def cut(text):
    return [text[start:end] for start, end in paragraphs(text)]


@pytest.mark.parametrize(
    "expected",
    [
        [],
        ["\n\nLEASE\r\n \r\n", "  1. Rent\r\n", "It is due monthly."],
        [CLAUSE * 3 + "\n", CLAUSE * 2 + "\n"],
    ],
)
def test_a_paragraph_ends_after_its_newlines(expected):
    assert cut("".join(expected)) == expected


def test_hard_wrapped_lines_stay_together_until_the_next_clause():
    expected = [textwrap.fill(f"{number}. {CLAUSE * 4}", 72) + "\n" for number in (1, 2, 3)]
    assert cut("".join(expected)) == expected


def test_a_huge_wrapped_paragraph_is_cut_at_the_ends_of_lines():
    pieces = cut(textwrap.fill(CLAUSE * 200, 72) + "\n")
    assert len(pieces) > 5
    assert all(piece.endswith("\n") for piece in pieces)


@quick
@given(texts)
def test_paragraphs_tile_the_text_and_none_is_empty_or_huge(text):
    assert "".join(cut(text)) == text
    assert all(0 < len(piece) <= LONGEST_PARAGRAPH for piece in cut(text))
