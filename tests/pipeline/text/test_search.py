from hypothesis import given

from pipeline.rubric import Field
from pipeline.text.search import search
from pipeline.text.sentences import sentences
from tests.pipeline.text.strategies import quick, texts

LEASE = """1. Rent
The Tenant pays monthly in advance.
2. Animals
None may be kept on the Premises without consent.
3. General
The Landlord repairs the roof and the drains.
The Tenant may not sublet any room.
Either party may terminate by giving notice.
The deposit is forfeited if the Tenant:
(a) leaves early; or
(b) causes damage.
"""


def best(field, limit=1, examples=()):
    found = search(LEASE, Field(id="asked", **field), limit, examples)
    return [LEASE[start:end] for start, end in found]


def test_other_forms_of_a_word_match():
    assert best({"claim": "Termination is possible."}) == [
        "Either party may terminate by giving notice."
    ]


def test_a_heading_leads_to_the_sentence_under_it():
    assert "None may be kept on the Premises without consent." in best(
        {"claim": "Animals are allowed."}, 2
    )


def test_a_lead_in_leads_to_its_items():
    assert set(best({"claim": "The deposit can be forfeited."}, 3)[1:]) == {
        "(a) leaves early; or",
        "(b) causes damage.",
    }


def test_search_terms_examples_and_label_definitions_each_guide_the_search():
    vague, wanted = {"claim": "Lodgers are allowed."}, ["The Tenant may not sublet any room."]
    assert best(vague) != wanted
    assert best(vague | {"search_terms": ["sublet"]}) == wanted
    assert best(vague | {"examples": [{"label": "supported", "text": "Subletting."}]}) == wanted
    assert best(vague, examples=["No room is to be sublet."]) == wanted
    assert best({"question": "Lodgers?", "labels": {"yes": "May sublet.", "no": ""}}) == wanted


@quick
@given(texts, texts)
def test_the_search_fills_its_limit_with_distinct_whole_sentences(text, example):
    found = search(text, Field(id="asked", claim="Notice was given."), 3, [example])
    assert len(set(found)) == min(3, len(sentences(text)))
    assert set(found) <= set(sentences(text))
