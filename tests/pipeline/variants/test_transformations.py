import re
from datetime import date, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipeline.rubric import Field
from pipeline.values import parse_date
from pipeline.variants.catalog import TRANSFORMATIONS
from pipeline.variants.diffs import pieces
from tests.pipeline.variants.cases import BUNDLE, made

DELIVERED = "The lease began. «The notice was delivered by hand.» Rent fell due."
GOVERNED = "This Agreement is governed by the laws of the State of Ohio"
REASONED = " The Board finds that rent is owed." * 3


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        (
            "paraphrase",
            "«The available record does not establish that notice was delivered.»",
            "There is no evidence in the supplied record confirming delivery of notice.",
        ),
        (
            "negate",
            DELIVERED,
            "The lease began. The notice was not delivered by hand. Rent fell due.",
        ),
        ("negate", "«The notice was never delivered.»", "The notice was delivered."),
        ("negate", "«The Agent shall not deliver notice.»", "The Agent may deliver notice."),
        ("remove-fact", DELIVERED, "The lease began. Rent fell due."),
        (
            "remove-fact",
            "1. «The notice was delivered.»\n2. Rent fell due.",
            "1. Intentionally omitted.\n2. Rent fell due.",
        ),
        (
            "drop-retrieval",
            DELIVERED,
            "The lease began. [This passage could not be retrieved.] Rent fell due.",
        ),
        (
            "change-speaker",
            "3. «The Tribunal finds that notice was delivered.»",
            "3. One party alleges, and the other disputes, that notice was delivered.",
        ),
        (
            "change-speaker",
            "«The notice was delivered.»",
            "An unsigned note of unknown origin says: “The notice was delivered.”",
        ),
        (
            "change-jurisdiction",
            f"{GOVERNED}.",
            "This Agreement is governed by the laws of Brevane.",
        ),
        (
            "rename-parties",
            "Made by Zenvo Tools, Inc. (“Zenvo”). ZENVO's agent is Ms. Ada Quill. Ms. Quill signs.",
            "Made by Zelmarch Tools, Inc. (“Zelmarch”). ZELMARCH's agent is Ms. Ada Quenmoor. "
            "Ms. Quenmoor signs.",
        ),
    ],
)
def test_a_plain_case_gives_a_valid_variant(name, before, after):
    draft = made(name, before)
    assert (draft.document.text, draft.validity) == (after, "valid")


@pytest.mark.parametrize(
    ("name", "text", "reason"),
    [
        ("negate", "«The notice was delivered unless it was lost.»", "several parts"),
        ("negate", "«The rent was paid.»", "what the question asks"),
        ("negate", "No Delivery\n«The notice was not delivered.»", "heading"),
        ("negate", DELIVERED + REASONED, "reasoned decision"),
        ("remove-fact", DELIVERED + " A second notice was delivered.", "Another passage"),
        ("remove-fact", "Rent fell due. «Notice was delivered.» It was read.", "next sentence"),
        ("remove-fact", "Rent fell due. «Thus, notice was delivered.»", "argument"),
        ("drop-retrieval", "Rent fell due. «Notice was delivered (the “Service”).»", "define"),
        ("drop-retrieval", DELIVERED + REASONED, "reasoned decision"),
        ("change-speaker", "«Notice was delivered.» See Roe v. Doe at 4.", "next sentence"),
        ("change-speaker", "«Notice was delivered.» In particular, by hand.", "next sentence"),
        ("change-speaker", "«The Board has decided that notice was delivered.»", "voice"),
        ("change-jurisdiction", f"{GOVERNED}.\nThe courts of Dayton decide.", "forum"),
        ("change-jurisdiction", f"{GOVERNED}, USA.", "country"),
        ("change-jurisdiction", f"{GOVERNED} as applied in that state.", "another place"),
        ("change-jurisdiction", f"{GOVERNED}.\nThe Tenancies Act applies.", "cites laws"),
        ("shift-dates", "The Act took effect on 10 May 2004.", "law"),
        ("shift-dates", "They met on 10 and 11 May 2004.", "could not be moved"),
        ("shift-dates", "Sent on 10 May 2004, and read on 05/06/2004.", "could not be moved"),
        ("shift-dates", "Sent on 1 May 2004, read on 31 May 2004, lost in June.", "another month"),
    ],
)
def test_an_edit_that_may_break_the_record_or_its_contract_is_doubtful(name, text, reason):
    draft = made(name, text)
    assert draft.validity == "doubtful"
    assert reason in draft.reason


@pytest.mark.parametrize(
    ("name", "text", "options"),
    [
        ("paraphrase", "«It said “sent prior to trial” on its face.»", {}),
        ("paraphrase", "It said “Rent is due. «Notice came prior to trial.» Pay now.”", {}),
        ("negate", DELIVERED, {"allowed": ["insufficient"]}),
        ("change-jurisdiction", f"{GOVERNED}.", {"rules": ()}),
        ("rename-parties", "Made by Green Tools, Inc. The van is green.", {}),
        ("rename-parties", "Made by Zenvo Tools, Inc. Write to legal@zenvo.example.", {}),
        ("rename-parties", "Made by a Delaware Corporation, and Target Company.", {}),
        ("rename-parties", "In Roe v. Doe the court heard Mr. Quill.", {}),
        ("rename-parties", "Mr. Quill signs.", {"field": Field(id="f", claim="Quill signed.")}),
        (
            "rename-parties",
            "Mr. Quill signs.",
            {"field": Field(id="f", question="Who?", type="party")},
        ),
        ("shift-dates", "On 10 May 2004.", {"field": Field(id="f", question="When?", type="date")}),
        ("shift-dates", "On 10 May 2004.", {"field": Field(id="f", claim="It was sent in 2004.")}),
        ("shift-dates", "On 31 April 2004.", {}),
    ],
)
def test_a_transformation_is_not_applied_where_it_would_be_wrong(name, text, options):
    assert made(name, text, **options) is None


def test_removing_the_whole_record_is_impossible():
    assert made("remove-fact", "«The notice was delivered.»").validity == "invalid"


def test_a_decision_moves_to_the_other_jurisdiction_whole():
    draft = made("change-jurisdiction", "BOARD OF ALDERMOOR\nIt sat.", jurisdiction="Aldermoor")
    assert (draft.document.text, draft.document.jurisdiction) == (
        "BOARD OF BREVANE\nIt sat.",
        "Brevane",
    )


def test_a_rule_of_one_jurisdiction_says_so_to_whoever_reads_it():
    assert BUNDLE.in_full == "Under the law of Brevane: Posting is delivery."


WRITINGS = ["{0.day} {0:%B %Y}", "{0:%B} {0.day}, {0:%Y}", "{0:%Y-%m-%d}", "{0:%b %d %Y}"]


@settings(derandomize=True, max_examples=100, deadline=None)
@given(
    st.lists(st.dates(date(1950, 1, 1), date(2090, 1, 1)), min_size=1, max_size=4),
    st.sampled_from(WRITINGS),
    st.integers(0, 9),
)
def test_every_date_moves_by_the_same_whole_weeks(days, writing, seed):
    text = " ".join(f"It was [{writing.format(day)}]." for day in days)
    moved = made("shift-dates", text, seed, date=days[0]).document
    after = map(parse_date, re.findall(r"\[(.*?)]", moved.text))
    shifts = {new - old for old, new in zip(days, after, strict=True)} | {moved.date - days[0]}
    assert len(shifts) == 1
    assert abs(shifts.pop()) in (timedelta(7), timedelta(14))


PARTS = [
    *("Mr. Quill", "by Zenvo Inc.", "21st day of MAY", "13/01/99", "29 Feb", "shall not", "was"),
    *("prior to", "“", "”", ".", ". ", "\n", "\r\n", "1. ", "(a) ", ": ", "📎", "İ", GOVERNED, " "),
]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(*[st.lists(st.sampled_from(PARTS), max_size=8).map(" ".join)] * 3)
def test_any_text_gives_a_variant_that_its_diff_describes_exactly_or_none(start, middle, end):
    for name in TRANSFORMATIONS:
        if draft := made(name, f"{start}«{middle}»{end}"):
            found = list(pieces(draft.source.text, draft.document.text))
            assert "".join(p.text for p in found if p.kind != "added") == draft.source.text
            assert "".join(p.text for p in found if p.kind != "removed") == draft.document.text


def test_a_withheld_sentence_is_shown_as_replaced_whole():
    rest = " The box on the application form headed Method of service was left blank."
    before, after = "The record does not establish delivery.", "[This could not be retrieved.]"

    changed = [p.text.strip() for p in pieces(before + rest, after + rest) if p.kind != "same"]

    assert changed == [before, after]
