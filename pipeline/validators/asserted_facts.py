"""Does the rationale state as a fact what its own label, or its own evidence, does not allow?

A failed check confirms a defect, so only a bare statement counts: one with the claim's words and
no others. Any hedge, speaker or qualification puts it beyond this check.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from pipeline.contracts import Check
from pipeline.quotes import locate_all
from pipeline.tags import DEFAULT_SEVERITY
from pipeline.text.sentences import sentences
from pipeline.text.terms import stems
from pipeline.validators.subject import Subject

ROOT_LENGTH = 5  # joins what a stemmer leaves apart: "delivered" and "delivery"
QUOTATION = re.compile(r'“[^“”]*”|"[^"]*"')
JOINT = re.compile(r";|\b(?:because|since|so|meaning|which means)\b|, (?:and|but|therefore)\b")
PREAMBLE = re.compile(
    r"^\W*(?:(?:the record|this|it) (?:shows|establishes|proves|confirms|means) )?(?:that )?"
)
FILLER = re.compile(
    r"\b(?:thus|hence|therefore|accordingly|clearly|actually|ever|in fact|at all)\b"
    r"|\bto (?:the \w+|him|her|them)\W*$"
)
NEGATION = re.compile(r"\b(?:not|never|no)\b|n['’]t\b")
DOUBT = re.compile(r"\b(?:if|whether|may|might|could|some)\b|\?")
UNPROVEN = re.compile(
    r"\b(?:no|insufficient) (?:\w+ )?(?:evidence|proof|record|indication)\b|\bsilent\b"
    r"|(?:\bnot|n['’]t|\bfail\w* to|\bnothing(?: \w+){0,4}?) (?:been )?"
    r"(?:establish|show|prove|confirm|indicate)",
    re.IGNORECASE,
)


class Statement(NamedTuple):
    words: str
    roots: frozenset[str]
    negative: bool


def check_asserted_facts(subject: Subject) -> Check | None:
    field, answer = subject.field, subject.answer
    if not field.is_choice or not answer.rationale:
        return None
    claim, label = _statement(field.claim), field.comparable(answer.label)
    relevant = False
    for said in _bare_statements(answer.rationale, field.claim):
        if said.negative and _is_only_unproven(said, subject):
            return _failure(said, "the record says only that this is not shown", "missingness")
        if said.roots != claim.roots:
            continue
        relevant, agrees = True, said.negative == claim.negative
        if label == "insufficient":
            tag = "unsupported" if agrees else "missingness"
            return _failure(said, "its label says that the record leaves this open", tag)
        if label == ("contradicted" if agrees else "supported"):
            return _failure(said, f"its label is {label}", "negation")
    return Check(validator="asserted-facts", result="pass") if relevant else None


def _bare_statements(rationale: str, claim: str) -> Iterator[Statement]:
    own_words = QUOTATION.sub("[quotation]", rationale)
    for start, end in sentences(own_words):
        sentence = own_words[start:end]
        if set(DOUBT.findall(sentence.lower())) - set(DOUBT.findall(claim.lower())):
            continue
        for clause in JOINT.split(sentence):
            said = _statement(clause)
            if len(said.roots) > 1 and not UNPROVEN.search(clause):
                yield said


def _statement(clause: str) -> Statement:
    plain = FILLER.sub("", PREAMBLE.sub("", clause.lower()))
    negative = len(NEGATION.findall(plain)) % 2 == 1
    return Statement(clause.strip(" ,."), _roots(NEGATION.sub("", plain)), negative)


def _roots(text: str) -> frozenset[str]:
    return frozenset(stem[:ROOT_LENGTH] for stem in stems(text))


def _is_only_unproven(said: Statement, subject: Subject) -> bool:
    """All that it cites, or else all that the record says of this, is a lack of proof."""
    text = subject.document.text
    cited = [text[start:end] for start, end in locate_all(text, subject.answer.evidence)]
    passages = [each[start:end] for each in cited or [text] for start, end in sentences(each)]
    on_topic = [passage for passage in passages if said.roots <= _roots(passage)]
    return bool(on_topic) and all(map(UNPROVEN.search, passages if cited else on_topic))


def _failure(said: Statement, conflict: str, tag: str) -> Check:
    return Check(
        validator="asserted-facts",
        result="fail",
        detail=f"The rationale asserts “{said.words}”, but {conflict}.",
        tags=(tag,),
        severity=DEFAULT_SEVERITY[tag],
    )
