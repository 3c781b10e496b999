import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipeline.contracts import Evidence
from pipeline.quotes import locate

TEXT = "  📎 Denied.  See\n\tEx. 4, the “tenant’s copy”. Denied."


@pytest.mark.parametrize(
    ("given_as", "found"),
    [
        ({"start": 4, "end": 11}, "Denied."),
        ({"quote": "Denied. See Ex. 4"}, "Denied.  See\n\tEx. 4"),
        ({"quote": ' the "tenant\'s copy" '}, "the “tenant’s copy”"),
        ({"start": 0, "end": 3, "quote": "Ex. 4"}, "Ex. 4"),
        ({"start": 900, "end": 905, "quote": "Ex. 4"}, "Ex. 4"),
    ],
)
def test_a_citation_is_found_where_it_really_stands(given_as, found):
    start, end = locate(TEXT, Evidence(**given_as))
    assert TEXT[start:end] == found


def test_right_offsets_choose_among_repeats():
    last = (len(TEXT) - 7, len(TEXT))
    assert locate(TEXT, Evidence(start=last[0], end=last[1], quote="Denied.")) == last


@pytest.mark.parametrize(
    "given_as",
    [
        {"quote": "denied."},
        {"quote": "SeeEx. 4"},
        {"quote": " \n"},
        {"start": 4, "end": 11, "quote": "Granted"},
        {"start": 4, "end": 999},
        {"start": 9, "end": 4},
        {"start": 4, "end": 4},
    ],
)
def test_any_other_difference_is_no_match(given_as):
    assert locate(TEXT, Evidence(**given_as)) is None


@settings(derandomize=True)
@given(st.text('ab“" \n\t\xa0\x1c\u2028📎', max_size=30), st.data())
def test_every_stretch_of_words_is_found_however_it_is_spaced(text, data):
    start = data.draw(st.integers(0, len(text)))
    words = text[start : data.draw(st.integers(start, len(text)))].replace("“", '"').split()
    if words:
        start, end = locate(text, Evidence(quote="\n ".join(words)))
        assert text[start:end].replace("“", '"').split() == words
        assert text[start:end] == text[start:end].strip()
