"""A judge's verdicts measured against people's."""

import hashlib
from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from metis_review.stats.intervals import Rate
from pipeline.contracts import Verdict


@dataclass(frozen=True)
class Verdicts:
    accepted: int = 0
    rejected: int = 0
    abstained: int = 0
    no_verdict: int = 0

    @property
    def total(self) -> int:
        return self.accepted + self.rejected + self.abstained + self.no_verdict


@dataclass(frozen=True)
class Confusion:
    """Abstentions and unreadable replies are neither pass nor fail, but stay in denominators."""

    errors: Verdicts  # on answers that people found wrong
    correct: Verdicts

    @property
    def total(self) -> int:
        return self.errors.total + self.correct.total

    @property
    def false_acceptance(self) -> Rate:
        return Rate(self.errors.accepted, self.errors.total)

    @property
    def false_rejection(self) -> Rate:
        return Rate(self.correct.rejected, self.correct.total)

    @property
    def recall(self) -> Rate:
        return Rate(self.errors.rejected, self.errors.total)

    @property
    def precision(self) -> Rate:
        return self.error_rate(Verdict.REJECT)

    @property
    def accuracy(self) -> Rate:
        return Rate(self.errors.rejected + self.correct.accepted, self.total)

    def error_rate(self, verdict: Verdict) -> Rate:
        """Of the answers that got this verdict, those that people found wrong."""
        errors: int = getattr(self.errors, TALLIED_AS[verdict])
        return Rate(errors, errors + getattr(self.correct, TALLIED_AS[verdict]))


TALLIED_AS = {
    Verdict.ACCEPT: "accepted",
    Verdict.REJECT: "rejected",
    Verdict.ABSTAIN: "abstained",
    Verdict.NONE: "no_verdict",
}


def confusion(ratings: Iterable[tuple[str, bool]]) -> Confusion:
    """Count each answer's (verdict, people found it wrong)."""
    errors: dict[str, int] = {}
    correct: dict[str, int] = {}
    for (verdict, is_error), count in Counter(ratings).items():
        (errors if is_error else correct)[TALLIED_AS[Verdict(verdict)]] = count
    return Confusion(Verdicts(**errors), Verdicts(**correct))


class CalibrationRow(NamedTuple):
    verdict: Verdict
    predicted: Rate  # errors among this verdict's answers in the fitting matters
    observed: Rate  # the same in the held-out matters


@dataclass(frozen=True)
class Calibration:
    rows: tuple[CalibrationRow, ...]
    # Mean squared error on held-out labels, and that of ignoring the judge. Lower is better.
    brier: float | None = None
    brier_without_judge: float | None = None
    # Held-out labels show, beyond their intervals, that accepted answers are wrong less often.
    acceptance_lowers_risk: bool = False
    explanation: str = ""


def is_held_out(matter: str) -> bool:
    """Half of all matters, by name alone, so that none changes sides as labels arrive."""
    return hashlib.sha256(matter.encode()).digest()[0] % 2 == 1


def calibration(ratings: Iterable[tuple[str, str, bool]]) -> Calibration:
    """Learn each verdict's error rate on some matters, and check it on the others.

    A rating is (matter, verdict, people found the answer wrong).
    """
    sides: dict[bool, list[tuple[str, bool]]] = {False: [], True: []}
    for matter, verdict, is_error in ratings:
        sides[is_held_out(matter)].append((verdict, is_error))
    fitting, held_out = confusion(sides[False]), confusion(sides[True])
    every_row = (CalibrationRow(v, fitting.error_rate(v), held_out.error_rate(v)) for v in Verdict)
    rows = tuple(row for row in every_row if row.predicted.total or row.observed.total)
    if not fitting.total or not held_out.total:
        explanation = (
            "Calibration needs people's labels from more matters: "
            "some to learn from, and others to check against."
        )
        return Calibration(rows, explanation=explanation)

    overall = fitting.errors.total / fitting.total
    with_judge = sum(
        _squared_error(overall if predicted.value is None else predicted.value, observed)
        for _, predicted, observed in rows
    )
    errors = Rate(held_out.errors.total, held_out.total)
    accepted = held_out.error_rate(Verdict.ACCEPT)
    others = Rate(errors.count - accepted.count, errors.total - accepted.total)
    return Calibration(
        rows,
        brier=with_judge / held_out.total,
        brier_without_judge=_squared_error(overall, errors) / held_out.total,
        acceptance_lowers_risk=accepted.interval.upper < others.interval.lower,
    )


def _squared_error(predicted: float, errors: Rate) -> float:
    return errors.count * (1 - predicted) ** 2 + (errors.total - errors.count) * predicted**2


class Comparison(NamedTuple):
    """Each names an answer, never a position. None is a reply that could not be read."""

    preferred: Hashable  # by people
    original: Hashable | None
    swapped: Hashable | None


@dataclass(frozen=True)
class Pairwise:
    """A missing verdict is not right and agrees with nothing; `no_verdict` counts them."""

    right_original: Rate
    right_swapped: Rate
    right_in_both: Rate
    accuracy: Rate  # over both orders
    positional_agreement: Rate
    no_verdict: Rate


def pairwise_accuracy(comparisons: Iterable[Comparison]) -> Pairwise:
    pairs = list(comparisons)
    original = sum(pair.original == pair.preferred for pair in pairs)
    swapped = sum(pair.swapped == pair.preferred for pair in pairs)
    steady = [pair for pair in pairs if pair.original is not None and pair.original == pair.swapped]
    missing = sum((pair.original is None) + (pair.swapped is None) for pair in pairs)
    return Pairwise(
        right_original=Rate(original, len(pairs)),
        right_swapped=Rate(swapped, len(pairs)),
        right_in_both=Rate(sum(pair.original == pair.preferred for pair in steady), len(pairs)),
        accuracy=Rate(original + swapped, 2 * len(pairs)),
        positional_agreement=Rate(len(steady), len(pairs)),
        no_verdict=Rate(missing, 2 * len(pairs)),
    )
