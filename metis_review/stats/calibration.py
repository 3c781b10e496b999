"""Does what a judge says predict an error? Learned on half of the matters, checked on the rest."""

import hashlib
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

from metis_review.stats.intervals import Rate, cases_per_matter
from pipeline.contracts import Verdict

EDGES = (0, 0.2, 0.4, 0.6, 0.8, 0.9, 1)  # closer at the top, where a model's confidence crowds


class VerdictRow(NamedTuple):
    verdict: Verdict
    predicted: Rate  # errors among this verdict's answers in the fitting matters
    observed: Rate  # the same in the held-out matters


@dataclass(frozen=True)
class OfVerdicts:
    rows: tuple[VerdictRow, ...]
    # Mean squared error on held-out labels, and that of ignoring the judge. Lower is better.
    brier: float | None = None
    brier_without_judge: float | None = None
    # Held-out labels show, beyond their intervals, that accepted answers are wrong less often.
    acceptance_lowers_risk: bool = False


@dataclass(frozen=True)
class Band:
    """Over all matters, as the judge has seen the labels of none."""

    low: float
    high: float
    stated: float  # the mean probability
    right: Rate

    @property
    def reading(self) -> str:
        lower, upper = self.right.interval
        if self.stated > upper:
            return "too sure"
        return "too doubtful" if self.stated < lower else ""


@dataclass(frozen=True)
class OfProbabilities:
    bands: tuple[Band, ...]
    brier: float | None = None  # on the held-out matters, like the next two
    brier_corrected: float | None = None  # with each band's rate in the other matters instead
    brier_without_judge: float | None = None


def is_held_out(matter: str) -> bool:
    """Half of all matters, by name alone, so that none changes sides as labels arrive."""
    return hashlib.sha256(matter.encode()).digest()[0] % 2 == 1


def of_verdicts(ratings: Iterable[tuple[str, str, bool]]) -> OfVerdicts:
    """A rating is (matter, verdict, people found the answer wrong)."""
    fitting, held_out = _Half(), _Half()
    for matter, verdict, is_error in ratings:
        (held_out if is_held_out(matter) else fitting).add(matter, verdict, is_error)
    said = (verdict for verdict in Verdict if verdict in fitting.seen + held_out.seen)
    rows = tuple(
        VerdictRow(each, fitting.errors_in(each), held_out.errors_in(each)) for each in said
    )
    if not fitting.seen or not held_out.seen:
        return OfVerdicts(rows)
    accepted = held_out.errors_in(Verdict.ACCEPT)
    others = held_out.errors_in(*held_out.seen.keys() - {Verdict.ACCEPT})
    return OfVerdicts(
        rows, *_briers(fitting, held_out), accepted.interval.upper < others.interval.lower
    )


def of_probabilities(ratings: Iterable[tuple[str, float, bool]]) -> OfProbabilities:
    """A rating is (matter, the stated chance that the answer is right, people found it wrong)."""
    fitting, held_out, both = _Half(), _Half(), _Half()
    stated, squared_error = [0.0] * len(EDGES), 0.0
    for matter, probability, is_error in ratings:
        band = bisect_right(EDGES[1:-1], probability)
        half = held_out if is_held_out(matter) else fitting
        half.add(matter, band, is_error)
        both.add(matter, band, is_error)
        stated[band] += probability
        if half is held_out:
            squared_error += (probability - (not is_error)) ** 2
    bands = tuple(
        Band(EDGES[n], EDGES[n + 1], stated[n] / count, both.right_in(n))
        for n in range(len(EDGES))
        if (count := both.seen[n])
    )
    if not fitting.seen or not held_out.seen:
        return OfProbabilities(bands)
    return OfProbabilities(
        bands, squared_error / held_out.seen.total(), *_briers(fitting, held_out)
    )


class _Half:
    """Answers, and the wrong ones among them, by what the judge said."""

    def __init__(self) -> None:
        self.seen: Counter[Hashable] = Counter()
        self.wrong: Counter[Hashable] = Counter()
        self.matters: dict[Hashable, Counter[str]] = defaultdict(Counter)

    def add(self, matter: str, said: Hashable, is_error: bool) -> None:
        self.matters[said][matter] += 1
        self.seen[said] += 1
        self.wrong[said] += is_error

    def errors_in(self, *said: Hashable) -> Rate:
        sizes = sum((self.matters[each] for each in said), Counter[str]())
        wrong = sum(self.wrong[each] for each in said)
        return Rate(wrong, sizes.total(), cases_per_matter(sizes.values()))

    def right_in(self, said: Hashable) -> Rate:
        errors = self.errors_in(said)
        return replace(errors, count=errors.total - errors.count)


def _briers(fitting: _Half, held_out: _Half) -> tuple[float, float]:
    """With the judge and without. What it never said in fitting gets the overall error rate."""
    overall = fitting.wrong.total() / fitting.seen.total()
    with_judge = without = 0.0
    for said in held_out.seen:
        learned, errors = fitting.errors_in(said).value, held_out.errors_in(said)
        with_judge += _squared_error(overall if learned is None else learned, errors)
        without += _squared_error(overall, errors)
    return with_judge / held_out.seen.total(), without / held_out.seen.total()


def _squared_error(predicted: float, errors: Rate) -> float:
    return errors.count * (1 - predicted) ** 2 + (errors.total - errors.count) * predicted**2
