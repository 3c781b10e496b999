"""A judge's verdicts measured against people's."""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

from metis_review.stats.intervals import Rate, cases_per_matter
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
    errors_per_matter: float = 1
    correct_per_matter: float = 1

    @property
    def total(self) -> int:
        return self.errors.total + self.correct.total

    @property
    def false_acceptance(self) -> Rate:
        return Rate(self.errors.accepted, self.errors.total, self.errors_per_matter)

    @property
    def false_rejection(self) -> Rate:
        return Rate(self.correct.rejected, self.correct.total, self.correct_per_matter)

    @property
    def recall(self) -> Rate:
        return Rate(self.errors.rejected, self.errors.total, self.errors_per_matter)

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


def confusion_across_matters(ratings: Iterable[tuple[str, str, bool]]) -> Confusion:
    """From each answer's (matter, verdict, people found it wrong), so that intervals are fair."""
    marks: Counter[tuple[str, bool]] = Counter()
    sizes: dict[bool, Counter[str]] = {True: Counter(), False: Counter()}
    for matter, verdict, is_error in ratings:
        marks[verdict, is_error] += 1
        sizes[is_error][matter] += 1
    return replace(
        confusion(marks.elements()),
        errors_per_matter=cases_per_matter(sizes[True].values()),
        correct_per_matter=cases_per_matter(sizes[False].values()),
    )


def overall(verdicts: Collection[str]) -> str:
    """An answer passes a judge only if it meets every criterion."""
    worst_first = (Verdict.REJECT, Verdict.ABSTAIN, Verdict.NONE, Verdict.ACCEPT)
    return next(verdict for verdict in worst_first if verdict in verdicts)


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
