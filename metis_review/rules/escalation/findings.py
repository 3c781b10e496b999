"""What one case shows about one mechanism. A judge's rating has no say here."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from metis_review.rules.escalation.terms import Finding
from metis_review.rules.signals import SHOWN_BY_LABEL, tags_of_error
from pipeline.rubric import Field


class Seen(NamedTuple):
    """One execution of a case."""

    label: str  # empty if it gave no usable answer
    failed_checks: Collection[str] = ()  # their tags


@dataclass(frozen=True)
class Reference:
    """What is right for a case, as far as anyone has said."""

    allowed: Sequence[str] = ()
    provisional: bool = False  # inherited through a contract that nobody has approved
    set_aside: Finding | None = None  # people called it unresolved, or a defective test

    @property
    def decided(self) -> bool:
        return self.set_aside is not None or (bool(self.allowed) and not self.provisional)


def assess(field: Field, tag: str, seen: Sequence[Seen], reference: Reference) -> Finding:
    """A defect on any repeat counts: one that then disappears has not been cleared."""
    if reference.set_aside == Finding.INVALID:
        return Finding.INVALID
    if not seen:
        return Finding.UNANSWERED
    if any(tag in each.failed_checks for each in seen):
        return Finding.DEFECT
    if reference.set_aside:
        return reference.set_aside
    wrong = [each.label for each in seen if not field.allows(reference.allowed, each.label)]
    if not reference.decided:
        return Finding.UNDECIDED if wrong else Finding.PROVISIONAL
    if any(label and _shows(field, tag, label, reference.allowed) for label in wrong):
        return Finding.DEFECT
    if "" in wrong:
        return Finding.UNRESOLVED
    return Finding.OTHER if wrong else Finding.SOUND


def is_unstable(field: Field, tag: str, seen: Sequence[Seen]) -> bool:
    return len({(field.comparable(each.label), tag in each.failed_checks) for each in seen}) > 1


def _shows(field: Field, tag: str, label: str, allowed: Sequence[str]) -> bool:
    """A wrong answer that shows its own tag belongs to that escalation alone."""
    shown = tags_of_error(field, label, allowed)
    return tag not in SHOWN_BY_LABEL or not shown or tag in shown
