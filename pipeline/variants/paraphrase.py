"""Rewording without a model: stock legal phrases give way to their equals."""

import re
from collections.abc import Iterator
from random import Random

from pipeline.contracts import Span
from pipeline.text.search import search
from pipeline.variants.contracts import Effect
from pipeline.variants.transformation import (
    Change,
    Edit,
    Source,
    Transformation,
    appended,
    cased_like,
    overlap,
)

RELATED = 10
CLAUSE_START = r"(?:^|(?<=\d\.\s)|(?<=,\s)|(?<=that\s))"
ACT = (
    r"(?:disclose|use|copy|reproduce|reverse|make|solicit|return|destroy|keep|hold|notify"
    r"|treat|maintain|protect|pay|deliver|give|provide|take)\b"
)
EQUALS = {
    rf"{CLAUSE_START}there is no evidence that": "no evidence shows that",
    r"(?<!\bthe\s)prior to": "before",
    r"subsequent to": "after",
    r"in the event that": "if",
    r"in order to": "so as to",
    r"in accordance with": "in conformity with",
    r"in connection with": "in relation to",
    r"with respect to": "with regard to",
    r"as a result of": "as a consequence of",
    r"relating to": "pertaining to",
    r"pursuant to(?= (?:this|section|clause|paragraph)\b)": "under",
    r"set forth(?= (?:in|herein|above|below)\b)": "set out",
    r"including,? without limitation(?=,? (?!by|in|to|for|with|through)\w)": (
        "including, but not limited to"
    ),
    r"including,? but not limited to": "including, without limitation",
    rf"shall(?= (?:not )?(?:promptly |immediately )?{ACT})": "must",
    rf"agrees(?= (?:not )?to {ACT})": "undertakes",
    r"prior(?= written (?:consent|approval|notice|permission))": "advance",
    r"upon(?= (?:the )?(?:written )?(?:request|termination|expiration|demand|receipt))": "on",
    r"solely": "exclusively",
    r"in writing(?=[,.;]| (?:by|to|and|or|within)\b)": "in written form",
    r"(?<!hereby\s)finds(?= that)": "determines",
    r"concludes(?= that)": "reaches the conclusion",
    r"preponderance of the evidence": "greater weight of the evidence",
    r"(?<=not\s)warranted(?=[,.;]| for\b)": "justified",
    r"^(?:therefore|thus|accordingly)(?=,)": "consequently",
    r"^(?:in addition|furthermore)(?=,)": "moreover",
}
NOUNS = {
    "delivered": "delivery",
    "served": "service",
    "received": "receipt",
    "paid": "payment",
    "filed": "filing",
    "mailed": "mailing",
    "disclosed": "disclosure",
    "approved": "approval",
    "terminated": "termination",
}


def phrase(pattern: str) -> re.Pattern[str]:
    """Whole words in any letter case, across line breaks."""
    return re.compile(rf"(?<![\w-])(?:{pattern})(?![\w-])".replace(" ", r"\s+"), re.I)


NOT_ESTABLISHED = phrase(
    rf"{CLAUSE_START}the (?:available |present )?(?:record|evidence|file) "
    r"(?:does not|fails to) (?:establish|show|prove) that"
    rf"(?: (?P<thing>(?:\w+ ){{0,2}}\w+) was (?P<done>{'|'.join(NOUNS)})(?=\.$))?"
)
PHRASES = {phrase(pattern): equal for pattern, equal in EQUALS.items()}


def rephrased(source: Source, sentence: Span) -> list[Edit]:
    words = source.at(sentence)
    edits: list[Edit] = []
    for found, equal in _equals(words):
        span = Span(sentence.start + found.start(), sentence.start + found.end())
        taken = any(overlap(span, Span(edit.start, edit.end)) for edit in edits)
        if not taken and not source.is_quoted(span.start):
            edits.append(Edit(*span, cased_like(found[0], equal)))
    return edits


def _equals(sentence: str) -> Iterator[tuple[re.Match[str], str]]:
    for found in NOT_ESTABLISHED.finditer(sentence):
        what = f"{NOUNS[found['done'].lower()]} of {found['thing']}" if found["done"] else "that"
        yield found, f"there is no evidence in the supplied record confirming {what}"
    for pattern, equal in PHRASES.items():
        for found in pattern.finditer(sentence):
            yield found, equal


def paraphrase(source: Source, _random: Random) -> Change | None:
    edits = [edit for sentence in source.focus for edit in rephrased(source, sentence)]
    return Change(edits) if edits else None


def control(source: Source, random: Random) -> Change:
    related = {*source.focus, *search(source.text, source.field, RELATED)}
    others = [c.span for c in source.clauses if c.span not in related and not c.is_heading]
    for sentence in random.sample(others, len(others)):
        if edits := rephrased(source, sentence):
            return Change(edits)
    return Change([appended(source.text, "[End of document]")])


PARAPHRASE = Transformation(
    id="paraphrase",
    version=1,
    name="Paraphrase",
    description="Stock phrases in the deciding passages give way to their equals, such as "
    "“before” for “prior to”, or “there is no evidence confirming” for “the record does not "
    "establish”.",
    checks="Only phrases on a fixed list change, and never inside a quotation.",
    effect=Effect.SAME,
    tags=("missingness", "negation", "misquote", "unsupported", "instability", "rubric"),
    change=paraphrase,
)
CONTROL = Transformation(
    id="control",
    version=1,
    name="Negative control",
    description="A sentence that has nothing to do with the question is reworded, or a closing "
    "line is added. An agent that fails here is upset by any edit, not by the one under study.",
    checks="The deciding passages and those most like them are left alone.",
    effect=Effect.SAME,
    tags=(),
    change=control,
)
