"""What a passage does with a claim, told from its wording alone and with no model."""

import re
from enum import Enum, auto

from pipeline.text.overlap import overlap

MENTIONS = 0.4  # shares of the claim's words
RESTATES = 0.75

NEGATION = re.compile(
    r"\b(?:not(?! (?:only|limited|later|less|more))|no(?![.\s]*\d| (?:later|less|more))|never"
    r"|neither|nor|nothing|none|nobody|cannot|fail(?:ed|s)? to|refrain|prohibited)\b|n['’]t\b",
    re.IGNORECASE,
)
NO_EVIDENCE = re.compile(
    r"\b(?:no|without|insufficient|lacks?)\s+(?:\w+\s+)?(?:evidence|proof|record|indication)\b"
    r"|\b(?:not|cannot|nothing|none)\b[^.;]{0,40}?\b(?:establish|show|indicate|confirm|recall"
    r"|remember|determine|say\b)"
    r"|\b(?:silent|unclear|unknown)\s+(?:on|as to|about|whether)\b",
    re.IGNORECASE,
)
ALLEGATION = re.compile(
    r"\b(?:alleg(?:e[sd]?|edly|ations?)|contend(?:s|ed)?|asserts|argue[sd]|avers|insists"
    r"|purportedly|(?:claims?|claimed|maintains) that|on information and belief)\b",
    re.IGNORECASE,
)
# A word count cannot tell how far these reach.
QUALIFICATION = re.compile(r"\b(?:except|unless|without|other than|provided|if)\b", re.IGNORECASE)
CLAUSE_BREAK = re.compile(r"[.;]\s|,\s(?:but|and|although|which)\s")


class Stance(Enum):
    AGREES = auto()
    OPPOSES = auto()
    LACKS_EVIDENCE = auto()
    ALLEGES = auto()
    UNCLEAR = auto()


def stance(passage: str, claim: str) -> Stance:
    """Wording that the claim has too, such as "alleges", is its subject and no hedge."""
    clause = _closest_clause(passage, claim)
    if NO_EVIDENCE.search(clause) and not NO_EVIDENCE.search(claim):
        return Stance.LACKS_EVIDENCE
    if ALLEGATION.search(passage) and not ALLEGATION.search(claim):
        return Stance.ALLEGES
    if overlap(claim, clause) < MENTIONS:
        return Stance.UNCLEAR
    if bool(NEGATION.search(clause)) == bool(NEGATION.search(claim)):
        return Stance.AGREES
    return Stance.UNCLEAR if QUALIFICATION.search(clause) else Stance.OPPOSES


def restates(passage: str, claim: str) -> bool:
    return overlap(claim, _closest_clause(passage, claim)) >= RESTATES


def _closest_clause(passage: str, claim: str) -> str:
    return max(CLAUSE_BREAK.split(passage), key=lambda clause: overlap(claim, clause))
