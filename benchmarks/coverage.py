"""Do the bounds keep their promises? `uv run python benchmarks/coverage.py` prints the table.

In every row the truth lies exactly at the margin, so every pass and every fail is wrong. The
vectorised rows call the betting code that the gates use; the others go through the designs too.
"""

import sys
from collections.abc import Iterator

import numpy as np
from scipy import stats

from metis_review.stats import betting
from metis_review.stats.designs import Unit, partly_labelled, random_cases
from metis_review.stats.drawing import draw
from metis_review.stats.estimates import estimate, terms
from metis_review.stats.intervals import cases_per_matter
from metis_review.stats.monitoring import alpha_from
from metis_review.stats.paired import Paired
from metis_review.stats.samples import differences, losses

ALPHA = 0.05
TRIALS = 20_000
SLOW_TRIALS = 1000
CHANCE = np.random.default_rng(0)


def wrong_calls(values, margin, *, sizes=1.0, floor=-1.0, alpha=ALPHA, stakes=betting.ADMISSION):
    """For each trial and each look: did it pass, and did it fail?"""
    needed = betting.enough(alpha)
    below = betting.log_wealth(values, margin, sizes=sizes, stakes=stakes)
    above = betting.log_wealth(-values, -margin, sizes=sizes, ceiling=-floor, stakes=stakes)
    return below >= needed, above >= needed


def at_the_end(calls):
    return [call[:, -1] for call in calls]


def at_any_look(calls):
    return [call.any(axis=1) for call in calls]


def a_few_wholly_worse(matters, trials=TRIALS):
    """4% of matters differ by 1 and the rest by up to a point either way: a mean of 0.04."""
    shape = trials, matters
    return np.where(CHANCE.random(shape) < 0.04, 1.0, CHANCE.uniform(-0.01, 0.01, shape))


def skewed() -> Iterator[tuple]:
    for matters in (20, 80, 300):
        values = a_few_wholly_worse(matters)
        name = f"4% of matters wholly worse, {matters} matters"
        yield name, *at_the_end(wrong_calls(values, 0.04))


def for_comparison() -> Iterator[tuple]:
    values = a_few_wholly_worse(20, SLOW_TRIALS * 4)
    reach = stats.t.ppf(1 - ALPHA, 19) * stats.sem(values, axis=1)
    means = values.mean(axis=1)
    yield "Not used: t interval, 20 such matters", means + reach <= 0.04, means - reach > 0.04
    resampled = values @ CHANCE.multinomial(20, [1 / 20] * 20, 1000).T / 20
    low, high = np.quantile(resampled, [ALPHA, 1 - ALPHA], axis=1)
    yield "Not used: bootstrap, 20 such matters", high <= 0.04, low > 0.04


def unequal_clusters() -> Iterator[tuple]:
    """One matter in ten has 20 records and the rest 2. Only large ones get worse."""
    is_large = CHANCE.random((TRIALS, 200)) < 0.1
    records = np.where(is_large, 20, 2)
    values = CHANCE.binomial(records, np.where(is_large, 0.3, 0.0)) / records
    yield "Unequal matters, by matter, 200", *at_the_end(wrong_calls(values, 0.03))
    by_record = wrong_calls(values, 0.1 * 20 * 0.3 / (0.1 * 20 + 0.9 * 2), sizes=records / 20)
    yield "Unequal matters, by record, 200", *at_the_end(by_record)


def repeated() -> Iterator[tuple]:
    attempts = [
        at_the_end(wrong_calls(a_few_wholly_worse(120), 0.04, alpha=ALPHA / 5)) for _ in range(5)
    ]
    yield "Five attempts of 120 matters on one budget", *np.any(attempts, axis=0)
    values = a_few_wholly_worse(600, TRIALS // 2)
    yield "A look after each of 600 matters", *at_any_look(wrong_calls(values, 0.04))


def monitored() -> Iterator[tuple]:
    """Twelve audits of 50 cases at a true rate of 10%, with a sequence starting at each."""
    wrong = (CHANCE.random((TRIALS // 5, 600)) < 0.1).astype(float)
    starts = [
        wrong_calls(
            wrong[:, 50 * n :], 0.1, floor=0, alpha=alpha_from(n, ALPHA), stakes=betting.AUDIT
        )
        for n in range(12)
    ]
    calls = [at_any_look(call[:, 49::50] for call in start) for start in starts]
    yield "Monitoring by confidence sequence, 12 audits of 50", *np.any(calls, axis=0)


def unequal_probabilities() -> Iterator[tuple]:
    """Errors gather in a small stratum, and in a few cases of a large one."""
    strata, wrong = {"common": 9000, "rare": 1000}, {"common": 360, "rare": 400}
    for name, sizes in (("Stratified audit, chances 1 to 9", strata), ("Simple audit", None)):
        found = []
        for seed in range(SLOW_TRIALS):
            picks = draw(sizes or {"all": 10_000}, 150, seed, evenly=True)
            design = random_cases({Unit(p, p, p): p.probability for p in picks}, 10_000)
            labels = {p: float(p.position < wrong.get(p.stratum, 760)) for p in picks}
            found.append(estimate(losses(design, labels), ALPHA))
        upper, lower = np.array([(bounds.upper, bounds.lower) for bounds in found]).T
        yield f"{name}, 150 cases", upper <= 0.076, lower > 0.076


def partly_labelled_batches() -> Iterator[tuple]:
    """In 4% of matters the candidate alone is always wrong. Elsewhere both miss one case in ten."""
    units = [Unit(n, n // 6, n // 6) for n in range(80 * 6)]
    paired, alone, sliced = [], [], []
    for seed in range(SLOW_TRIALS):
        is_worse = np.repeat(CHANCE.random(80) < 0.04, 6)
        old = ~is_worse & (CHANCE.random(len(units)) < 0.1)
        differing = set(np.flatnonzero(is_worse).tolist())
        design = partly_labelled(units, differing, 0.3, seed)
        new, old = ({n: float(loss[n]) for n in design.drawn} for loss in (old | is_worse, old))
        paired.append(terms(differences(design, new, old, differing)))
        alone.append(terms(sample := losses(design, new)))
        sliced.append(terms(sample.of_cases(range(0, len(units), 3))))
    for name, found, truth, floor in (
        ("difference", paired, 0.04, -1),
        ("own loss", alone, 0.136, 0),
        ("own loss in a slice", sliced, 0.136, 0),
    ):
        _, values, sizes = np.moveaxis(np.array(found), -1, 0)
        calls = wrong_calls(values, truth, sizes=sizes, floor=floor)
        yield f"Partly labelled, {name}, 80 matters", *at_the_end(calls)


def described() -> Iterator[tuple]:
    """Compare's 95% interval for the change, in 40 matters where one in ten is wholly broken."""
    for name, sizes in (("10 records each", [10] * 40), ("2 or 20 records", [2, 2, 2, 20] * 10)):
        broke = (CHANCE.random((SLOW_TRIALS * 4, 40)) < 0.1) @ sizes
        for way, per_matter in (("Compare", cases_per_matter(sizes)), ("Not used: by record", 1)):
            pairs = (Paired(sum(sizes) - n, 0, n, 0, per_matter) for n in broke.tolist())
            low, high = np.array([pair.change_interval for pair in pairs]).T
            yield f"{way}, 40 matters of {name}", low > -0.1, high < -0.1


def show(rows) -> bool:
    is_kept = True
    for name, passed, failed in rows:
        print(
            f"| {name} | {len(passed):,} | {1 - passed.mean():.1%} | {passed.mean():.1%} "
            f"| {failed.mean():.1%} |",
            flush=True,
        )
        is_kept &= max(passed.mean(), failed.mean()) <= ALPHA
    return is_kept


if __name__ == "__main__":
    print("| Setting | Trials | Upper bound covers | False releases | False fails |")
    print("|---|--:|--:|--:|--:|")
    settings = (
        skewed,
        unequal_clusters,
        partly_labelled_batches,
        repeated,
        unequal_probabilities,
        monitored,
    )
    kept = show(row for setting in settings for row in setting())
    show(for_comparison())
    show(described())
    sys.exit(0 if kept else "A bound was wrong more often than it claims.")
