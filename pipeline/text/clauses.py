"""Each sentence in its place: under a heading, and perhaps in a list that another one opens."""

import re
from typing import NamedTuple

from pipeline.contracts import Span
from pipeline.text.paragraphs import ITEM
from pipeline.text.sentences import sentences

LONGEST_HEADING = 80
# Past this many sentences, a heading says little about what follows.
HEADING_REACH = 12
# Any word that a title would have capitalized.
LOWER_CASE_WORD = re.compile(r"(?<= )(?!(?:an|and|by|for|in|of|on|or|the|to)\b)[a-z]{2}")
TOP_LEVEL_NUMBER = re.compile(r"\d+\.\s")


class Clause(NamedTuple):
    """`heading` and `lead_in` are places in the record's list of clauses."""

    span: Span
    is_heading: bool
    heading: int | None
    lead_in: int | None


def clauses(text: str) -> list[Clause]:
    found = []
    heading = lead_in = None
    for place, span in enumerate(sentences(text)):
        sentence = text[span.start : span.end]
        is_heading = _is_heading(sentence)
        if is_heading or (heading is not None and place - heading > HEADING_REACH):
            heading = None
        if not (ITEM.match(sentence) or sentence[0].islower()) or TOP_LEVEL_NUMBER.match(sentence):
            lead_in = None
        found.append(Clause(span, is_heading, heading, lead_in))
        if is_heading:
            heading = place
        elif sentence.endswith((":", "-", "—")):
            lead_in = place
    return found


def _is_heading(sentence: str) -> bool:
    if len(sentence) > LONGEST_HEADING or sentence.endswith((";", ",", " and", " or")):
        return False
    is_caption = len(sentence.split()) <= 7 and sentence[-1].isalpha() and not sentence.islower()
    return is_caption or not LOWER_CASE_WORD.search(sentence)
