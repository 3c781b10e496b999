"""The inputs of the priority index: where each starts, and what decisions may teach about it."""

from collections import defaultdict
from enum import StrEnum
from math import sqrt

from metis_review.rules.clues import Clues
from metis_review.rules.signals import WEIGHTS, Kind
from pipeline.text.terms import stem


class Input(StrEnum):
    CHECKS = "Checks and the critic"
    JUDGES = "Judges, by their record"
    RIVALS = "Other candidates"
    LOCAL_CHECK = "Local check"
    DEFICIT = "Missing evidence"
    FIELD = "Field and label"
    RECURRENCE = "Recurrence"
    CITED = "Likeness of the cited text"
    REASON = "Likeness of the reason"
    SEVERITY = "Severity"
    NOVELTY = "Novelty"
    TIME = "Time since an expert looked"


# A feature's first item is the input that it counts towards. The rest only tell features apart.
Feature = tuple[str, ...]

INPUT_OF = defaultdict(
    lambda: Input.CHECKS,
    {Kind.REJECTED: Input.JUDGES, Kind.ABSTAINED: Input.JUDGES, Kind.CANDIDATE: Input.RIVALS},
)
# These are in the model's log-odds.
PER_SIGNAL_WEIGHT = 1.2
UNCITED = 0.5
# A feature's value is how far one decision can move its weight: all share one prior.
BROAD = 1.0
NARROW = 0.7


def starting_points(clues: Clues) -> dict[Input, float]:
    """Before any decision. A judge's acceptance starts at nothing: only labels give it weight."""
    points: dict[Input, float] = defaultdict(float)
    for kind, _ in clues.signals:
        points[INPUT_OF[kind]] += PER_SIGNAL_WEIGHT * WEIGHTS[kind]
    points[Input.LOCAL_CHECK] = _misfit(clues)
    points[Input.DEFICIT] = UNCITED * is_uncited(clues)
    return points


def features(clues: Clues, *, expand: bool = True) -> dict[Feature, float]:
    """Without `expand`, a confirmed error says nothing about like answers in other matters."""
    side = "abstains" if clues.abstains else "asserts"
    found: dict[Feature, float] = {(Input.LOCAL_CHECK, side): _misfit(clues)}
    for kind, source in clues.signals:
        found[INPUT_OF[kind], kind] = found[INPUT_OF[kind], kind, source] = NARROW
    for judge in clues.accepted_by:
        found[Input.JUDGES, "accepted", judge] = NARROW
    if is_uncited(clues):
        found[(Input.DEFICIT,)] = NARROW
    return found | _of_like_answers(clues) if expand else found


def word_features(clues: Clues, which: Input, word: str) -> tuple[Feature, Feature]:
    """A word within this field and label, and within this label of any field."""
    return (which, stem(word), *clues.cell), (which, stem(word), clues.label)


def in_points(log_odds: float) -> int:
    """As the index is shown, so that nobody takes it for a probability."""
    return round(10 * log_odds)


def is_uncited(clues: Clues) -> bool:
    return not clues.abstains and not clues.cited


def _of_like_answers(clues: Clues) -> dict[Feature, float]:
    found: dict[Feature, float] = {
        (Input.FIELD, "field", clues.field): NARROW,
        (Input.FIELD, "label", clues.label): NARROW,
        (Input.RECURRENCE, *clues.cell): BROAD,
        (Input.LOCAL_CHECK, *clues.cell): _misfit(clues),
    }
    for kind, _ in clues.signals:
        found[INPUT_OF[kind], kind, *clues.cell] = NARROW
    for other in clues.rival_labels:
        found[Input.RIVALS, "labels", clues.label, other] = NARROW
    for which, words in ((Input.CITED, clues.cited), (Input.REASON, clues.reason)):
        # A text has unit length however long it is, and counts double within its own field.
        pairs = dict(word_features(clues, which, word) for word in words)
        for in_cell, in_label in pairs.items():
            found[in_cell], found[in_label] = sqrt(2 / len(pairs)), sqrt(1 / len(pairs))
    return found


def _misfit(clues: Clues) -> float:
    """From -1 to 1: it cites text on another subject, or abstains though the record is on it."""
    if clues.overlap is None:
        return 0
    on_the_subject = 2 * clues.overlap - 1
    return on_the_subject if clues.abstains else -on_the_subject
