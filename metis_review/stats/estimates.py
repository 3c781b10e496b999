"""What a sample says about its population."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import accumulate
from typing import NamedTuple

from metis_review.stats import betting
from metis_review.stats.designs import Kind, NoDesignError
from metis_review.stats.intervals import exact_upper_bound
from metis_review.stats.samples import Extremes, Observation, Sample, require_sample


class Method(StrEnum):
    EXACT = "exact binomial"
    BETTING = "betting"
    SEQUENCE = "confidence sequence"


@dataclass(frozen=True)
class Estimate:
    """Each bound is one-sided at `alpha`. Unknown cases count against whichever is claimed."""

    best: float
    worst: float
    lower: float
    upper: float
    alpha: float
    cases: int
    unknown: int
    matters: int
    method: Method


class Term(NamedTuple):
    """One independent unit: its loss at both extremes, and its weight from 0 to 1."""

    best: float
    worst: float
    size: float


def estimate(sample: Sample, alpha: float, *, record_cap: int | None = None) -> Estimate:
    """The mean loss, or paired difference, with bounds that hold at any sample size.

    Matters weigh the same, unless `record_cap`, the registered most records in one matter, is
    given: then records do. Cases drawn at random give the rate over their frame.
    """
    require_sample(sample)
    counted = sample.counted
    is_binomial = (
        sample.design.kind is Kind.CASES
        and not sample.is_paired
        and len(set(sample.design.probabilities.values())) == 1
        and all({seen.best, seen.worst} <= {0, 1} for seen in counted)
    )
    if is_binomial:
        return _exact(sample, [Term(seen.best, seen.worst, 1) for seen in counted], alpha)
    return _by_betting([sample], alpha, record_cap, Method.BETTING)


def confidence_sequence(
    samples: Sequence[Sample], alpha: float, *, record_cap: int | None = None
) -> Estimate:
    """Bounds that hold however often they are read, as samples are added or labelled.

    Pass every sample, in the order drawn. Batches of matters must share no matter.
    """
    for sample in samples:
        require_sample(sample)
    if len({(sample.design.kind, sample.is_paired) for sample in samples}) != 1:
        raise NoDesignError("A confidence sequence needs one or more samples, all of one kind.")
    matters = [m[0].unit.matter for sample in samples for m in sample.by_matter()]
    if samples[0].design.kind is Kind.MATTERS and len(set(matters)) < len(matters):
        raise NoDesignError("A matter counts once, however many batches it appears in.")
    return _by_betting(samples, alpha, record_cap, Method.SEQUENCE)


def failing_matters(sample: Sample, alpha: float) -> Estimate:
    """The share of matters with any loss, by the exact binomial bound. Siblings count as one."""
    require_sample(sample)
    if sample.design.kind is not Kind.MATTERS or sample.design.undrawn or sample.is_paired:
        raise NoDesignError("To say whether a matter failed, all its cases must be in the sample.")
    failed = [
        Term(any(seen.best for seen in matter), any(seen.worst for seen in matter), 1)
        for matter in sample.by_matter()
    ]
    return _exact(sample, failed, alpha)


def weighted_rate(sample: Sample) -> Extremes | None:
    """The design-weighted mean over cases, or None if there are none."""
    require_sample(sample)
    return _mean(sample.counted) if sample.counted else None


def terms(sample: Sample, record_cap: int | None = None) -> list[Term]:
    require_sample(sample)
    least = sample.design.least_probability
    if sample.design.kind is Kind.CASES:
        return [Term(seen.best, seen.worst, min(1, seen.weight * least)) for seen in sample.counted]
    # Within a slice of a partly labelled matter, weights can sum to more than its cases.
    scale = least if sample.cuts_matters and not sample.is_paired else 1.0
    return [_matter_term(matter, scale, record_cap) for matter in sample.by_matter()]


def _matter_term(matter: list[Observation], scale: float, record_cap: int | None) -> Term:
    size = scale * math.fsum(seen.weight for seen in matter) / len(matter)
    if record_cap is not None:
        records = len({seen.unit.record for seen in matter})
        if records > record_cap:
            raise NoDesignError(
                f"A matter has {records:,} records, above the registered cap of {record_cap:,}."
            )
        size *= records / record_cap
    return Term(*_mean(matter), min(1, size)) if size else Term(0, 0, 0)


def _mean(observations: Sequence[Observation]) -> Extremes:
    total = math.fsum(seen.weight for seen in observations)
    return Extremes(
        math.fsum(seen.weight * seen.best for seen in observations) / total,
        math.fsum(seen.weight * seen.worst for seen in observations) / total,
    )


def _exact(sample: Sample, found: list[Term], alpha: float) -> Estimate:
    total = len(found)
    surely, possibly = sum(term.best for term in found), sum(term.worst for term in found)
    lower = 1 - exact_upper_bound(total - round(surely), total, 1 - alpha)
    upper = exact_upper_bound(round(possibly), total, 1 - alpha)
    return _described([sample], found, lower, upper, alpha, Method.EXACT)


def _by_betting(
    samples: Sequence[Sample], alpha: float, record_cap: int | None, method: Method
) -> Estimate:
    batches = [terms(sample, record_cap) for sample in samples]
    found = [term for batch in batches for term in batch]
    looks = list(accumulate(map(len, batches)))
    sizes, floor = [term.size for term in found], samples[0].floor
    stakes = betting.AUDIT if samples[0].design.kind is Kind.CASES else betting.ADMISSION
    lower, upper = (
        bound(values, alpha, sizes=sizes, floor=floor, stakes=stakes, looks=looks)
        for bound, values in (
            (betting.lower_bound, [term.best for term in found]),
            (betting.upper_bound, [term.worst for term in found]),
        )
    )
    return _described(samples, found, lower, upper, alpha, method)


def _described(
    samples: Sequence[Sample],
    found: list[Term],
    lower: float,
    upper: float,
    alpha: float,
    method: Method,
) -> Estimate:
    counted = [seen for sample in samples for seen in sample.counted]
    total = math.fsum(term.size for term in found)
    return Estimate(
        best=math.fsum(t.best * t.size for t in found) / total if total else samples[0].floor,
        worst=math.fsum(t.worst * t.size for t in found) / total if total else 1.0,
        lower=lower,
        upper=upper,
        alpha=alpha,
        cases=len(counted),
        unknown=sum(seen.best != seen.worst for seen in counted),
        matters=len({seen.unit.matter for seen in counted}),
        method=method,
    )
