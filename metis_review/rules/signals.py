"""Reasons to doubt an attempt, and how much each one weighs."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum

from metis_review.rules.policy import Policy
from pipeline.contracts import Check, Outcome, Status, Verdict
from pipeline.rubric import Field, Rubric
from pipeline.tags import DEFAULT_SEVERITY, Severity, worst


class Kind(StrEnum):
    NO_ANSWER = "no_answer"
    CHECK = "check"
    REJECTED = "rejected"
    ABSTAINED = "abstained"
    BOUNCE = "bounce"
    CONTESTED = "contested"
    AMBIGUOUS = "ambiguous"
    PROSE = "prose"
    CANDIDATE = "candidate"
    INSTABILITY = "instability"
    GOLD = "gold"


# A signal that weighs nothing is no reason to ask a person: they cannot mend a missing answer.
WEIGHTS = {
    Kind.NO_ANSWER: 0,
    Kind.CHECK: 3,
    Kind.REJECTED: 2,
    Kind.ABSTAINED: 1,
    Kind.BOUNCE: 2,
    Kind.CONTESTED: 3,
    Kind.AMBIGUOUS: 1,
    Kind.PROSE: 1,
    Kind.CANDIDATE: 1,
    Kind.INSTABILITY: 1,
    Kind.GOLD: 0,
}
MOST_WEIGHT = 99
# A wrong answer shows by itself which of these it is.
SHOWN_BY_LABEL = frozenset({"missingness", "abstention", "negation", "unclassified"})


@dataclass(frozen=True)
class Doubt:
    kind: Kind
    source: str  # the validator, judge, rule or candidate; one signal for each kind and source
    detail: str
    tags: tuple[str, ...] = ("unclassified",)
    severity: Severity = Severity.MEDIUM


def from_outcome(outcome: Outcome) -> Iterator[Doubt]:
    if outcome not in (Outcome.ANSWERED, Outcome.ABSTAINED):
        yield Doubt(Kind.NO_ANSWER, "", f"It gave no answer: {outcome.replace('_', ' ')}.")


def from_checks(checks: Iterable[Check]) -> Iterator[Doubt]:
    for check in checks:
        if check.result == "fail":
            tags = check.tags or ("unclassified",)
            yield Doubt(Kind.CHECK, check.validator, check.detail, tags, check.severity)


def from_critic(rubric: Rubric, status: str, rule_id: str, ambiguous: bool) -> Iterator[Doubt]:
    """A changed label is not thereby right, so every bounce goes to a person."""
    if status in (Status.FIXED, Status.CONTESTED):
        kind, detail = (
            (Kind.BOUNCE, "The critic sent the first answer back.")
            if status == Status.FIXED
            else (Kind.CONTESTED, "The critic challenged the answer twice.")
        )
        rule = next((rule for rule in rubric.rules if rule.id == rule_id), None)
        if rule:
            yield Doubt(kind, rule.id, detail, rule.tags or ("unclassified",), rule.severity)
        else:
            yield Doubt(kind, "", detail)
    if ambiguous:
        yield Doubt(
            Kind.AMBIGUOUS, "", "Triage found the record unclear.", ("rubric",), Severity.LOW
        )


def from_rating(
    judge: str, criterion: str, verdict: Verdict, tags: Collection[str] = ()
) -> Iterator[Doubt]:
    """A judge may name the kind of failure, but only checks and people say how severe it is."""
    source = f"{judge}:{criterion}" if criterion else judge
    if verdict == Verdict.REJECT:
        named = tuple(tag for tag in DEFAULT_SEVERITY if tag in tags and tag != "overreach")
        detail = f"The judge {judge} rejected it."
        yield Doubt(Kind.REJECTED, source, detail, named or ("unclassified",))
    elif verdict == Verdict.ABSTAIN:
        yield Doubt(Kind.ABSTAINED, source, f"The judge {judge} abstained.", severity=Severity.LOW)


def from_prose() -> Iterator[Doubt]:
    detail = "Only a person can say whether a whole answer is right."
    yield Doubt(Kind.PROSE, "", detail, severity=Severity.LOW)


def from_other_answers(
    field: Field, label: str, repeats: Iterable[str], candidates: Mapping[str, str]
) -> Iterator[Doubt]:
    mine = field.comparable(label)
    if any(field.comparable(other) != mine for other in repeats):
        yield Doubt(Kind.INSTABILITY, "", "It answered differently on a repeat.", ("instability",))
    for name, other in candidates.items():
        if field.comparable(other) != mine:
            yield Doubt(Kind.CANDIDATE, name, f"The candidate {name} answered differently.")


def from_gold(
    policy: Policy, field: Field, label: str, allowed: Collection[str], version: int
) -> Iterator[Doubt]:
    if not field.allows(allowed, label):
        tags = tags_of_error(field, label, allowed) or ("unclassified",)
        detail = f"It differs from version {version} of the gold."
        yield Doubt(Kind.GOLD, str(version), detail, tags, policy.severity_of(tags))


def tags_of_error(field: Field, label: str, allowed: Collection[str]) -> tuple[str, ...]:
    """What the two answers alone show about how a wrong one went wrong."""
    if not allowed or field.allows(allowed, label):
        return ()
    if list(allowed) == [field.abstention]:
        return ("missingness",)
    if field.allows([field.abstention], label):
        return ("abstention",)
    return ("negation",) if field.claim else ()


def priority(doubts: Collection[Doubt]) -> int:
    """An order for the queue, never a probability. Only a critical doubt jumps it."""
    critical = worst(doubt.severity for doubt in doubts) == Severity.CRITICAL
    weight = min(sum(WEIGHTS[doubt.kind] for doubt in doubts), MOST_WEIGHT)
    return weight + (10 * MOST_WEIGHT if critical else 0)
