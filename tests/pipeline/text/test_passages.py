import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.passages import Agreements, includes
from pipeline.contracts import Span
from pipeline.rubric import Field
from pipeline.text.passages import passages_in_dispute
from pipeline.text.search import search
from pipeline.text.sentences import sentences
from tests.pipeline.text.strategies import quick, texts

FIELD = Field(id="notice", claim="Notice was delivered.")
NOTICES = "".join(f"Notice number {number} was delivered by hand. " for number in range(8))
TEXT = f"{NOTICES}The roof leaks.\nGARDEN\nThe hedge is tall. The gate is broken."
*_, ROOF, HEADING, HEDGE, GATE = sentences(TEXT)

citations = st.lists(
    st.lists(st.builds(Span, st.integers(0, 500), st.integers(0, 500)), max_size=4), max_size=4
)


def test_with_no_citations_it_is_the_search_alone():
    assert passages_in_dispute(TEXT, FIELD, [[], []]) == sorted(search(TEXT, FIELD))


def test_a_cited_word_brings_its_whole_sentence():
    assert ROOF in passages_in_dispute(TEXT, FIELD, [[Span(ROOF.start + 4, ROOF.start + 8)]])


def test_a_citation_that_runs_over_brings_neither_the_next_sentence_nor_a_heading():
    shown = passages_in_dispute(TEXT, FIELD, [[Span(HEADING.start, GATE.start + 2)]])
    assert {HEADING, HEDGE, GATE} & set(shown) == {HEDGE}


def test_sources_that_cite_much_cannot_crowd_out_one_that_cites_little():
    much = [Span(0, len(NOTICES))]
    assert GATE in passages_in_dispute(TEXT, FIELD, [much, much, much, [GATE]])


@quick
@given(st.just(TEXT) | texts, citations)
def test_number_shape_and_order_tell_nothing_of_what_was_cited(text, cited):
    shown = passages_in_dispute(text, FIELD, cited)
    assert len(shown) == min(5, len(sentences(text)))
    assert shown == [sentence for sentence in sentences(text) if sentence in shown]
    assert shown == passages_in_dispute(text, FIELD, [source[::-1] for source in cited[::-1]])


@pytest.mark.parametrize(("with_citations", "target"), [(True, 0.95), (False, 0.82)])
def test_five_passages_of_a_real_agreement_include_a_decisive_one(with_citations, target):
    nda, hits = Agreements(), []
    for (record, field), decisive in nda.decisive.items():
        cited = nda.cited[record, field] if with_citations else []
        shown = passages_in_dispute(nda.texts[record], nda.rubric.field(field), cited)
        hits.append(includes(shown, decisive))
    assert sum(hits) / len(hits) > target
