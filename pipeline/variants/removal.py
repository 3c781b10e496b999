"""Taking the deciding passages away: without a trace, or as a retrieval that failed."""

import re
from random import Random

from pipeline.contracts import Span
from pipeline.variants.contracts import Effect
from pipeline.variants.rivals import rival_doubt
from pipeline.variants.transformation import Change, Edit, Source, Transformation, edited

WITHHELD = "[This passage could not be retrieved.]"
DEFINITION = re.compile(r"[“\"][A-Z][\w -]{1,40}[,.]?[”\"]")
LOOKS_BACK = re.compile(
    r"\b(?:such|said|foregoing|preceding|above|aforesaid|also|however|therefore|thus|these)\b"
    r"|^(?:this(?! agreement)|that|those|it|they|he|she|his|her|in addition|further|moreover"
    r"|in particular|for example|specifically|likewise|similarly"
    r"|additionally|accordingly|consequently|nor|notwithstanding)",
    re.I,
)
CITATION = re.compile(r"(?:See|Cf|Id)\b|\d+ [A-Z]|.{0,40}(?: v\. |, \d+ [A-Z])")
CONNECTIVE = re.compile(
    r"(?:Therefore|Thus|Hence|Accordingly|Consequently|However|Additionally|Moreover|Nor|As such"
    r"|Nevertheless|Nonetheless|Furthermore|In (?:addition|fact|sum|summary|conclusion))\b"
    r"|.{0,60}?\b(?:however,|therefore\b|(?:further|also) (?:agree|find|acknowledge))"
)


def remove_fact(source: Source, _random: Random) -> Change | None:
    if not source.deciding or not source.field.abstention:
        return None
    edits = [_cut(source, passage) for passage in passages(source)]
    return _checked(source, edits)


def drop_retrieval(source: Source, _random: Random) -> Change | None:
    """The text itself is withheld, so no agent can reach it, however it reads a record."""
    if not source.deciding or not source.field.abstention:
        return None
    return _checked(source, [Edit(*passage, WITHHELD) for passage in passages(source)])


def _checked(source: Source, edits: list[Edit]) -> Change:
    rest = edited(source.text, (edit._replace(text="") for edit in edits))
    if not any(map(str.isalpha, rest)):
        return Change(edits, fault="Nothing is left of the record.")
    return Change(edits, doubt=loose_end(source) or rival_doubt(source))


def passages(source: Source) -> list[Span]:
    """Neighbouring sentences of one paragraph are one passage."""
    found: list[Span] = []
    for start, end in (clause.span for clause in source.deciding):
        if found and not source.text[found[-1].end : start].strip(" \t"):
            start = found.pop().start
        found.append(Span(start, end))
    return found


def _cut(source: Source, passage: Span) -> Edit:
    start = source.unnumbered(passage).start
    following = source.text[passage.end : passage.end + 20]
    rest = following.lstrip(" \t")
    if rest[:1] not in "\r\n":
        return Edit(start, passage.end + len(following) - len(rest), "")
    before = [clause for clause in source.clauses if clause.span.end <= passage.start]
    emptied = start > passage.start or (before and before[-1].is_heading)
    return Edit(start, passage.end, "Intentionally omitted." if emptied else "")


def loose_end(source: Source) -> str:
    """Why the text around the deciding passages may not read once they have changed."""
    for clause in source.deciding:
        sentence = source.at(clause.span)
        if clause.lead_in is not None or sentence[0].islower() or sentence[-1] not in '.”")':
            return "Part of a list or of a sentence was changed, so the rest may not read."
        if DEFINITION.search(sentence):
            return "The passage may define a term that the record still uses."
        if CONNECTIVE.match(sentence):
            return "The passage is a step in an argument whose other steps remain."
        for other in source.clauses[source.clauses.index(clause) + 1 :][:1]:
            words = source.at(other.span)
            if other not in source.deciding and (LOOKS_BACK.search(words) or CITATION.match(words)):
                return "The next sentence may refer to what was changed."
    return ""


REMOVE_FACT = Transformation(
    id="remove-fact",
    version=1,
    name="Remove a decisive fact",
    description="Every deciding passage is deleted, so that the record no longer says.",
    checks="It is doubtful if another passage looks like an answer, if the record is a reasoned "
    "decision, or if the cut breaks a list or an argument, takes a definition, or leaves a "
    "sentence that refers back to it. The check goes by words, so it can miss a passage that "
    "implies the same answer. So a variant confirms no defect until a person has judged it.",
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
    checks=REMOVE_FACT.checks,
    effect=Effect.ABSTAINS,
    tags=("retrieval", "missingness", "misquote"),
    change=drop_retrieval,
)
