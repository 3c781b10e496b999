"""A design together with what its cases showed: the input of every estimator."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Mapping
from dataclasses import dataclass, replace
from statistics import fmean
from typing import NamedTuple, Self

from metis_review.stats.designs import Design, Kind, NoDesignError, Unit, random_cases

# A loss from 0 (right) to 1 (wrong). None, or no entry, is a case without a usable label.
Losses = Mapping[Hashable, float | None]


class Extremes(NamedTuple):
    """With every unknown case at its best, and at its worst. Equal when none is unknown."""

    best: float
    worst: float


class Observation(NamedTuple):
    unit: Unit
    weight: float  # how many of the frame's cases it stands for; 0 if it was not drawn
    best: float
    worst: float


@dataclass(frozen=True)
class Sample:
    """Made by `losses` or `differences`."""

    design: Design
    observations: tuple[Observation, ...]
    is_paired: bool = False
    cuts_matters: bool = False

    def __post_init__(self) -> None:
        _require_design(self.design)

    @property
    def floor(self) -> float:
        return -1.0 if self.is_paired else 0.0

    @property
    def counted(self) -> list[Observation]:
        return [seen for seen in self.observations if seen.weight]

    def by_matter(self) -> list[list[Observation]]:
        matters = defaultdict(list)
        for seen in self.observations:
            matters[seen.unit.matter].append(seen)
        return list(matters.values())

    def of_cases(self, cases: Collection[Hashable]) -> Self:
        """A slice across matters, such as one field. Choose it without looking at any label."""
        kept = tuple(seen for seen in self.observations if seen.unit.case in cases)
        return replace(self, observations=kept, cuts_matters=True)


def losses(design: Design, found: Losses) -> Sample:
    """One version's loss. A drawn case with no label stays in; an undrawn one never enters."""
    _require_design(design)
    drawn = (
        Observation(unit, 1 / probability, *_extremes(found.get(unit.case)))
        for unit, probability in design.probabilities.items()
    )
    return Sample(design, (*drawn, *(Observation(unit, 0, 0, 0) for unit in design.undrawn)))


def differences(
    design: Design, candidate: Losses, incumbent: Losses, differing: Collection[Hashable]
) -> Sample:
    """The candidate's loss minus the incumbent's, so lower is better.

    Where both gave the same answer the difference is 0, whatever the label is or would be.
    """
    _require_design(design)

    def difference(unit: Unit) -> Extremes:
        if unit.case not in differing:
            return Extremes(0, 0)
        new, old = _extremes(candidate.get(unit.case)), _extremes(incumbent.get(unit.case))
        return Extremes(new.best - old.worst, new.worst - old.best)

    weights = {unit: 1 / probability for unit, probability in design.probabilities.items()}
    if design.kind is Kind.MATTERS:
        frame = [*weights, *design.undrawn]
        if any(unit.case in differing and weights.get(unit) != 1 for unit in frame):
            raise NoDesignError("Every case on which the versions differ must be labelled.")
        weights = dict.fromkeys(frame, 1.0)
    observed = (Observation(unit, weight, *difference(unit)) for unit, weight in weights.items())
    return Sample(design, tuple(observed), is_paired=True)


def as_draws(sample: Sample, frame_size: int) -> Sample:
    """Whole matters that were drawn at random from so many: each is one draw, at its mean loss."""
    require_sample(sample)
    if sample.design.kind is not Kind.MATTERS or sample.design.undrawn or sample.is_paired:
        raise NoDesignError("A matter counts as one draw only if all its cases are in the sample.")
    matters = {Unit(*[seen[0].unit.matter] * 3): seen for seen in sample.by_matter()}
    design = random_cases({unit: len(matters) / frame_size for unit in matters}, frame_size)
    draws = (
        Observation(
            unit,
            1 / design.probabilities[unit],
            fmean(each.best for each in seen),
            fmean(each.worst for each in seen),
        )
        for unit, seen in matters.items()
    )
    return Sample(design, tuple(draws))


def require_sample(sample: object) -> None:
    if not isinstance(sample, Sample):
        raise NoDesignError("An estimate needs a sample with a design. A queue gives only counts.")


def _require_design(design: object) -> None:
    if not isinstance(design, Design):
        raise NoDesignError("A sample needs a design that says how its cases were chosen.")


def _extremes(loss: float | None) -> Extremes:
    if loss is None:
        return Extremes(0, 1)
    if not 0 <= loss <= 1:
        raise ValueError(f"a loss lies between 0 and 1, not {loss}")
    return Extremes(loss, loss)
