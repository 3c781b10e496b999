"""What a question needs next, given the final judgments that it has."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from metis_review.rules.authority import Action
from pipeline.tags import Severity


class Response(StrEnum):
    ANSWER = "answer"
    AMBIGUOUS = "ambiguous"
    DEFECTIVE = "defective"
    OUT_OF_SCOPE = "out_of_scope"
    EXCEPTION = "exception"  # the rule being applied does not fit this case
    UNRESOLVED = "unresolved"  # an adjudicator retains the disagreement


class Basis(StrEnum):
    SINGLE = "single"
    AGREED = "agreed"
    ADJUDICATED = "adjudicated"
    ADJUDICATED_BY_PARTY = "adjudicated_by_party"


@dataclass(frozen=True)
class Opinion:
    reviewer: int
    duty: Action
    response: Response
    answer: frozenset[str] = frozenset()
    changed: bool = False  # after the reveal
    decides_up_to: Severity = Severity.HIGH
    seconds_gold: bool = False  # someone else gave the gold's judgment, under the same rubric


@dataclass(frozen=True)
class Stakes:
    severity: Severity = Severity.LOW
    machine_answers: frozenset[str] = frozenset()
    gold: frozenset[str] | None = None
    sampled: bool = False


@dataclass(frozen=True)
class Need:
    duty: Action
    reason: str


@dataclass(frozen=True)
class Settled:
    basis: Basis
    by: Opinion


def next_step(opinions: Sequence[Opinion], stakes: Stakes, first_duty: Action) -> Need | Settled:
    """Opinions come oldest first. An answer of “outside my scope” counts for nothing."""
    given = [opinion for opinion in opinions if opinion.response != Response.OUT_OF_SCOPE]
    peers = [opinion for opinion in given if opinion.duty != Action.ADJUDICATE]
    ruling = given[-1] if given and given[-1].duty == Action.ADJUDICATE else None

    if any(opinion.response == Response.AMBIGUOUS for opinion in ([ruling] if ruling else peers)):
        return Need(Action.SET_BOUNDARY, "the rule is unclear")
    if ruling:
        party = any(peer.reviewer == ruling.reviewer for peer in peers)
        return Settled(Basis.ADJUDICATED_BY_PARTY if party else Basis.ADJUDICATED, ruling)
    if len(peers) < len(given):
        return Need(Action.ADJUDICATE, "a reviewer corrected their answer after the ruling")
    if not peers:
        return Need(first_duty, "nobody has answered")
    if any(peer.response == Response.EXCEPTION for peer in peers):
        return Need(Action.ADJUDICATE, "it was flagged as an exception to the rule")
    if len({(peer.response, peer.answer) for peer in peers}) > 1:
        return Need(Action.ADJUDICATE, "the reviewers disagree")
    if len(peers) == 1 and (reason := why_a_second_opinion(peers[0], stakes)):
        return Need(Action.SECOND, reason)
    senior = max(peers, key=lambda peer: peer.decides_up_to.rank)
    if senior.decides_up_to.rank < stakes.severity.rank:
        return Need(Action.ADJUDICATE, f"it is of {stakes.severity} severity")
    return Settled(Basis.SINGLE if len(peers) == 1 else Basis.AGREED, senior)


def why_a_second_opinion(opinion: Opinion, stakes: Stakes) -> str | None:
    if opinion.response == Response.DEFECTIVE:
        return "a defective test must be confirmed"
    if opinion.changed:
        return "the answer changed after the reveal"
    if stakes.gold is not None and stakes.gold != opinion.answer:
        return "it contradicts gold"
    is_severe = (
        stakes.machine_answers - opinion.answer and stakes.severity.rank >= Severity.HIGH.rank
    )
    if is_severe and not (opinion.seconds_gold and stakes.gold == opinion.answer):
        return f"it finds a defect of {stakes.severity} severity"
    if stakes.sampled:
        return "it was drawn at random"
    return None
