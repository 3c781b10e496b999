"""Samples made from plain numbers."""

from metis_review.stats.designs import Unit, random_cases, whole_matters
from metis_review.stats.samples import differences, losses


def one_case_each(count, first=0):
    return whole_matters(Unit(n, n, n) for n in range(first, first + count))


def with_differences(values, first=0):
    """A matter for each value, on which the candidate is worse by that much."""
    numbered = dict(enumerate(values, first))
    new = {n: max(value, 0) for n, value in numbered.items()}
    old = {n: max(-value, 0) for n, value in numbered.items()}
    return differences(one_case_each(len(values), first), new, old, numbered)


def audit(wrong, right, undecided=0, frame=100_000):
    size = wrong + right + undecided
    design = random_cases({Unit(n, n, n): size / frame for n in range(size)}, frame)
    return losses(design, dict(enumerate([1] * wrong + [0] * right)))
