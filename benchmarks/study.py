"""Every table of errors found in docs/study.md.

uv run python -m benchmarks.study
"""

import tempfile
import time
from pathlib import Path
from statistics import mean, stdev

from benchmarks import study_folders
from benchmarks.installation import metis
from metis_review.rules.policy import Policy
from metis_review.study.arms import ARMS, given_for
from metis_review.study.folders import read_study
from tests.shared import SHARED

SEEDS, HALVINGS = range(20), range(50)
BUDGETS = (0.05, 0.1, 0.2)
COMPARED = ("random", "disagreement", "controller")


def reviewed(splits, arm, budget):
    """For each seed: the tags of each case that the arm reviewed, and the records it opened."""
    for seed, (material, history) in enumerate(splits):
        places = ARMS[arm](given_for(material, history, budget, seed, Policy()))
        yield [material.errors[i] for i in places], {material.cases[i].record for i in places}


def found(splits, arm, budget):
    return [sum(map(bool, errors)) for errors, _ in reviewed(splits, arm, budget)]


def splits_of(folder, candidate):
    material, nothing = read_study(folder, candidate, None)
    return [(material, nothing) for _ in SEEDS], [material.halves(seed) for seed in HALVINGS]


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def compare(name, folder, candidate):
    cold, halves = splits_of(folder, candidate)
    errors = cold[0][0].errors
    alone = (
        " / ".join(f"{mean(found(cold, arm, budget)):.1f}" for arm in COMPARED)
        for budget in BUDGETS
    )
    totals = ([sum(found(halves, arm, budget)) for arm in COMPARED[1:]] for budget in BUDGETS)
    ratios = (f"{ours / theirs:.2f} ({ours:,} / {theirs:,})" for theirs, ours in totals)
    size = f"{sum(map(bool, errors))} of {len(errors):,}"
    row(f"{name}, `{candidate}`", size, *alone, *ratios)


def ablate(folder, candidate):
    cold, _ = splits_of(folder, candidate)
    for arm in list(ARMS)[1:]:
        runs = list(reviewed(cold, arm, 0.1))
        counts = [sum(map(bool, errors)) for errors, _ in runs]
        serious = mean(sum(map(Policy().is_serious, errors)) for errors, _ in runs)
        opened = mean(len(records) for _, records in runs)
        spread = f"{mean(counts):.1f} ± {stdev(counts):.1f}"
        row(f"`{arm}`", spread, f"{serious:.1f}", f"{opened:.0f}")


def main():
    began = time.perf_counter()
    metis("study", SHARED / "nda", "--candidate", "full")
    print(f"One seed of all arms: {time.perf_counter() - began:.1f} s")
    ablate(SHARED / "nda", "full")
    for candidate in ("full", "retrieval"):
        compare("Agreements", SHARED / "nda", candidate)
    for size in ("gold", "scale"):
        for candidate in ("single", "l4"):
            compare(f"News ({size})", SHARED / "news" / size, candidate)
    with tempfile.TemporaryDirectory() as scratch:
        for name, make, candidate in (
            ("ReaLMistake", study_folders.realmistake, "responses"),
            ("LLMBar", study_folders.llmbar, "chatgpt_cot"),
            ("Agreements", study_folders.with_the_local_candidate, "local"),
        ):
            make(Path(scratch, name))
            compare(name, Path(scratch, name), candidate)


if __name__ == "__main__":
    main()
