import textwrap
from itertools import pairwise

import pytest
from hypothesis import given

from pipeline.text.sentences import LONGEST_SENTENCE, sentences
from tests.pipeline.text.strategies import quick, texts

PROSE = [
    "The Tenant shall give the Landlord written notice of any defect within thirty (30) days.",
    "Harbour Lettings Ltd. may then enter the Premises with Mr. J. Agent on any Business Day.",
    "Nothing in Section 4.2 limits the Tenant's rights under the Housing Act.",
]


def cut(text):
    return [text[start:end] for start, end in sentences(text)]


@pytest.mark.parametrize(
    "expected",
    [
        PROSE,
        ["Was it sent?", "It was not!", "He wrote “never.”", "(That is disputed.)"],
        ["See Roe v. Board, 1 Vet.App. 49, 53 (1990); 38 U.S.C. § 5107(b).", "It is denied."],
        ["Denied.", "See Ex. 4 and Dkt. No. 12, e.g. Part B."],
        ["It was sold to Acme, Inc.", "The price was $1.50 a share."],
        ["4.2. Remedies.", "Each party may sue.", "5. Either party may end it."],
        ["Section 3. Term.", "It lasts a year."],
        ["📎 No notice was sent.", "Évry was told."],
    ],
)
def test_sentences_end_at_stops_but_not_at_abbreviations_or_numbers(expected):
    assert cut(" ".join(expected)) == expected


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "lines",
    [
        ["3. Duties", "The Tenant shall:", "(a) pay the rent; and", "b) keep the peace.", "• Sign"],
        ["From: agent@example.com", "Subject: Notice", "Hello,", "We never received it."],
    ],
)
def test_headings_list_items_and_mail_headers_stand_alone(lines, newline):
    assert cut(newline.join(lines)) == lines


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("width", [50, 60, 72, 80, 100])
def test_hard_wrapping_changes_no_sentence(width, newline):
    wrapped = newline.join(textwrap.wrap(" ".join(PROSE * 3), width))
    assert [" ".join(sentence.split()) for sentence in cut(wrapped)] == PROSE * 3


def test_a_sentence_runs_over_a_page_break():
    assert len(cut("The Tenant shall give\n\f\nwritten notice.")) == 1


def test_an_overlong_sentence_is_cut_between_its_parts():
    pieces = cut("the Tenant shall, if asked, keep the garden tidy; " * 60)
    assert len(pieces) > 2
    assert all(piece.endswith("tidy;") for piece in pieces)


@quick
@given(texts)
def test_sentences_are_trimmed_ordered_capped_and_lose_nothing(text):
    assert all(piece == piece.strip() and 0 < len(piece) <= LONGEST_SENTENCE for piece in cut(text))
    assert all(first.end <= second.start for first, second in pairwise(sentences(text)))
    assert "".join("".join(cut(text)).split()) == "".join(text.split())
