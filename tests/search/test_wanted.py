from hypothesis import given
from hypothesis import strategies as st

from metis_review.search.wanted import LENGTH, Wanted


@given(st.text(max_size=40), st.text(max_size=600))
def test_any_query_gives_a_short_snippet_of_any_text(typed, text):
    wanted = Wanted(typed)
    wanted.has_phrases_in(text)

    assert len("".join(piece for piece, _ in wanted.snippet(text))) <= LENGTH + 4


@given(st.integers(0, 200), st.integers(0, 200))
def test_a_snippet_holds_the_hit_wherever_it_lies(before, after):
    text = "copper " * before + "copying" + " copper" * after

    assert [piece for piece, hit in Wanted("copies").snippet(text) if hit] == ["copying"]
