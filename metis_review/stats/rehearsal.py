"""What an admission would need, worked out from development data before a batch is spent."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from metis_review.stats import betting
from metis_review.stats.designs import Kind, NoDesignError
from metis_review.stats.estimates import terms
from metis_review.stats.samples import Sample

MOST_MATTERS = 2000
TRIALS = 500
WANTED_CHANCE = 0.8


@dataclass(frozen=True)
class Rehearsal:
    """A forecast: a candidate that was tuned on development data will do worse than this."""

    passes: float  # the chance, with the number of matters that was asked about
    matters_needed: int | None  # for the wanted chance; None if MOST_MATTERS would not do
    cases_per_matter: float  # that people would label

    def review_hours(self, matters: int, minutes_per_case: float) -> float:
        return matters * self.cases_per_matter * minutes_per_case / 60


def matters_for_equal_answers(margin: float, alpha: float) -> int | None:
    """The fewest matters on which no difference, or no loss, meets the margin."""
    met = betting.log_wealth([0.0] * MOST_MATTERS, margin) >= betting.enough(alpha)
    return int(met.argmax()) + 1 if met.any() else None


def matters_for_no_failure(limit: float, alpha: float) -> int:
    """The fewest matters on which no failure puts the exact binomial bound within the limit."""
    return math.ceil(math.log(alpha) / math.log1p(-limit))


def chance_within(limit: float, alpha: float, matters: int, share: float) -> float:
    """That the exact binomial bound is within the limit, where this share of matters fails."""
    from scipy.special import bdtr

    passing = int((bdtr(range(matters), matters, limit) <= alpha).sum())  # counts of failures
    return float(bdtr(passing - 1, matters, share)) if passing else 0.0


def rehearse(
    development: Sample,
    margin: float,
    alpha: float,
    matters: int,
    *,
    record_cap: int | None = None,
    wanted: float = WANTED_CHANCE,
    seed: int = 0,
) -> Rehearsal:
    """Resample development matters into batches, and put each to the real bound."""
    import numpy as np

    known = np.array(terms(development, record_cap))
    if development.design.kind is not Kind.MATTERS or not len(known):
        raise NoDesignError("A rehearsal needs development matters that were labelled whole.")
    if not development.floor < margin < 1 or matters < 0:
        raise ValueError(f"cannot rehearse a margin of {margin} on {matters} matters")
    chance = np.random.default_rng(seed)
    picked = chance.integers(len(known), size=(TRIALS, max(matters, MOST_MATTERS)))
    _, worst, sizes = (column[picked] for column in known.T)
    passing = (betting.log_wealth(worst, margin, sizes=sizes) >= betting.enough(alpha)).mean(axis=0)
    suffices = passing >= wanted
    labelled = sum(
        seen.unit in development.design.probabilities for seen in development.observations
    )
    return Rehearsal(
        passes=float(passing[matters - 1]) if matters else 0.0,
        matters_needed=int(suffices.argmax()) + 1 if suffices.any() else None,
        cases_per_matter=labelled / len(known),
    )


class Requirement(NamedTuple):
    part: Sample  # a slice of the development sample
    limit: float
    least_matters: int
    needs_bound: bool


def chance_of_slices(
    development: Sample,
    required: Iterable[Requirement],
    alpha: float,
    matters: int,
    *,
    record_cap: int | None = None,
    seed: int = 0,
) -> float:
    """That every slice meets its requirement on one and the same batch."""
    import numpy as np

    places = {m[0].unit.matter: place for place, m in enumerate(development.by_matter())}
    picked = np.random.default_rng(seed).integers(len(places), size=(TRIALS, matters))
    passing = np.ones(TRIALS, dtype=bool)
    for part, limit, least_matters, needs_bound in required:
        known = np.zeros((len(places), 3))
        for matter, term in zip(part.by_matter(), terms(part, record_cap), strict=True):
            known[places[matter[0].unit.matter]] = term
        _, worst, sizes = (column[picked] for column in known.T)
        passing &= (sizes > 0).sum(axis=1) >= least_matters
        if needs_bound:
            passing &= betting.log_wealth(worst, limit, sizes=sizes)[:, -1] >= betting.enough(alpha)
        else:
            passing &= ((worst - limit) * sizes).sum(axis=1) <= 0
    return float(passing.mean())
