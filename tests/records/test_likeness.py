import re
import unicodedata

from hypothesis import given, settings
from hypothesis import strategies as st

from metis_review.records.likeness import BANDS, bands, shingles
from tests.records.drafts import agreement, amended


@settings(derandomize=True, max_examples=200)
@given(st.text(max_size=40))
def test_only_the_words_of_a_text_count_in_any_script(text):
    words = re.findall(r"\w+", unicodedata.normalize("NFKC", text).casefold()) or text.split()

    assert shingles(text) == {" ".join(words).encode()}


def test_near_copies_share_a_band_and_other_texts_and_projects_share_none():
    texts = [agreement(number) for number in range(100)]

    assert all({*bands(text, 1)} & {*bands(amended(text), 1)} for text in texts)
    values = {value for text in texts for project in (1, 2) for value in bands(text, project)}
    assert len(values) == 2 * BANDS * len(texts)
