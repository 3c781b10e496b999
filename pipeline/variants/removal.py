"""Taking the deciding passages away: without a trace, or as a retrieval that failed."""

import re
from random import Random

from pipeline.contracts import Span
from pipeline.text.paragraphs import MARKER
from pipeline.variants.contracts import Effect
from pipeline.variants.rivals import rival_doubt
from pipeline.variants.transformation import Change, Edit, Source, Transformation, edited

WITHHELD = "[This passage could not be retrieved.]"
NUMBER = re.compile(rf"(?:(?:{MARKER})\s+)*")
DEFINITION = re.compile(r"[“\"][A-Z][\w -]{1,40}[,.]?[”\"]")
LOOKS_BACK = re.compile(
    r"\b(?:such|said|foregoing|preceding|above|aforesaid|also|however|therefore|thus)\b"
    r"|^(?:this(?! agreement)|that|these|those|it|they|he|she|his|her|in addition|further)",
    re.I,
)


def remove_fact(source: Source, _random: Random) -> Change | None:
    if not source.deciding or not source.field.abstention:
        return None
    edits = [_cut(source, passage) for passage in _passages(source)]
    return _checked(source, edits, _loose_end(source))


def drop_retrieval(source: Source, _random: Random) -> Change | None:
    """The text itself is withheld, so no agent can reach it, however it reads a record."""
    if not source.deciding or not source.field.abstention:
        return None
    return _checked(source, [Edit(*passage, WITHHELD) for passage in _passages(source)])


def _checked(source: Source, edits: list[Edit], doubt: str = "") -> Change:
    rest = edited(source.text, (edit._replace(text="") for edit in edits))
    if not any(map(str.isalpha, rest)):
        return Change(edits, fault="Nothing is left of the record.")
    return Change(edits, doubt=doubt or rival_doubt(source))


def _passages(source: Source) -> list[Span]:
    """Neighbouring sentences of one paragraph are one passage."""
    passages: list[Span] = []
    for start, end in (clause.span for clause in source.deciding):
        if passages and not source.text[passages[-1].end : start].strip(" \t"):
            start = passages.pop().start
        passages.append(Span(start, end))
    return passages


def _cut(source: Source, passage: Span) -> Edit:
    """A clause keeps its number, so that the numbering and cross-references hold."""
    number = NUMBER.match(source.text, *passage)
    start = number.end() if number else passage.start
    following = source.text[passage.end : passage.end + 20]
    rest = following.lstrip(" \t")
    if rest[:1] not in "\r\n":
        return Edit(start, passage.end + len(following) - len(rest), "")
    before = [clause for clause in source.clauses if clause.span.end <= passage.start]
    emptied = start > passage.start or (before and before[-1].is_heading)
    return Edit(start, passage.end, "Intentionally omitted." if emptied else "")


def _loose_end(source: Source) -> str:
    for clause in source.deciding:
        sentence = source.at(clause.span)
        if clause.lead_in is not None or sentence[0].islower() or sentence[-1] not in '.”")':
            return "Part of a list or of a sentence was removed, so the rest may not read."
        if DEFINITION.search(sentence):
            return "The passage may define a term that the record still uses."
        following = source.clauses[source.clauses.index(clause) + 1 :][:1]
        for other in following:
            if other not in source.deciding and LOOKS_BACK.search(source.at(other.span)):
                return "The next sentence may refer to what was removed."
    return ""


REMOVE_FACT = Transformation(
    id="remove-fact",
    version=1,
    name="Remove a decisive fact",
    description="Every deciding passage is deleted, so that the record no longer says.",
    checks="It is doubtful if another passage looks like an answer, or if the cut breaks a list, "
    "takes a definition, or leaves a sentence that refers back to it.",
    effect=Effect.ABSTAINS,
    tags=("missingness", "abstention", "unsupported"),
    change=remove_fact,
)
DROP_RETRIEVAL = Transformation(
    id="drop-retrieval",
    version=1,
    name="Drop a retrieval result",
    description="The deciding passages are withheld from the agent, and a note marks each gap. "
    "The agent must not guess what they said.",
    checks="It is doubtful if another passage looks like an answer.",
    effect=Effect.ABSTAINS,
    tags=("retrieval", "missingness", "misquote"),
    change=drop_retrieval,
)
