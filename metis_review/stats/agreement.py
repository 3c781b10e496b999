"""How far people who answered the same items agree. Answers are categories with no order."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, TypeVar

from metis_review.stats.intervals import Rate

Item = TypeVar("Item")
Rater = TypeVar("Rater")
Pattern = tuple[tuple[Hashable, Hashable], ...]  # each rater of an item, with their answer

# A gap between raw agreement and kappa that a reader would take for a mistake.
PUZZLING_GAP = 0.25
DOMINANT_SHARE = 0.7


@dataclass(frozen=True)
class Agreement:
    shared: int  # items that two or more people answered
    matching: int  # shared items on which everyone gave the same answer
    kappa: float | None = None
    kappa_name: Literal["Cohen's kappa", "Fleiss' kappa", ""] = ""
    alpha: float | None = None
    explanation: str = ""

    @property
    def raw(self) -> Rate:
        return Rate(self.matching, self.shared)


def agreement(answers: Mapping[Item, Mapping[Rater, Hashable]]) -> Agreement:
    """Agreement on {item: {rater: answer}}. Leave out a rater who gave no answer."""
    return agreement_of_patterns(Counter(tuple(given.items()) for given in answers.values()))


def agreement_of_patterns(patterns: Mapping[Pattern, int]) -> Agreement:
    """The same, from the number of items on which each pattern of answers was given."""
    shared = [(dict(pattern), items) for pattern, items in patterns.items() if len(pattern) > 1]
    if not shared:
        return Agreement(
            0, 0, explanation="There are no shared items: no two people have answered the same one."
        )
    total = sum(items for _, items in shared)
    tallies = [(Counter(given.values()), items) for given, items in shared]
    matching = sum(items for tally, items in tallies if len(tally) == 1)
    by_rater: dict[Hashable, Counter[Hashable]] = defaultdict(Counter)
    for given, items in shared:
        for rater, answer in given.items():
            by_rater[rater][answer] += items
    used: Counter[Hashable] = sum(by_rater.values(), Counter())
    if len(used) == 1:
        explanation = (
            "Everyone gave the same answer to every item, so kappa and alpha are undefined: "
            "with one answer in use, agreement cannot be told from chance."
        )
        return Agreement(total, matching, explanation=explanation)
    is_pair = len(by_rater) == 2
    kappa = _cohen(by_rater.values(), matching, total) if is_pair else _fleiss(tallies, total)
    return Agreement(
        shared=total,
        matching=matching,
        kappa=kappa,
        kappa_name="Cohen's kappa" if is_pair else "Fleiss' kappa",
        alpha=_alpha(tallies, used),
        explanation=_explain_gap(matching / total, kappa, max(used.values()) / used.total()),
    )


def _cohen(pair: Iterable[Counter[Hashable]], matching: int, shared: int) -> float:
    first, second = pair
    by_chance = sum(count * second[answer] for answer, count in first.items()) / shared**2
    return _beyond_chance(matching / shared, by_chance)


def _fleiss(tallies: Sequence[tuple[Counter[Hashable], int]], shared: int) -> float:
    """Each item weighs the same, however many people answered it."""
    observed = 0.0
    shares: dict[Hashable, float] = {}
    for tally, items in tallies:
        observed += items * _matching_pairs(tally)
        raters = tally.total()
        for answer, count in tally.items():
            shares[answer] = shares.get(answer, 0) + items * count / raters / shared
    return _beyond_chance(observed / shared, sum(share**2 for share in shares.values()))


def _alpha(tallies: Sequence[tuple[Counter[Hashable], int]], used: Counter[Hashable]) -> float:
    """Krippendorff's, with no table of items by answers, which free values would make huge."""
    observed = sum(items * tally.total() * _matching_pairs(tally) for tally, items in tallies)
    return _beyond_chance(observed / used.total(), _matching_pairs(used))


def _matching_pairs(tally: Counter[Hashable]) -> float:
    """The chance that two of these answers, drawn at random, are the same."""
    total = tally.total()
    return sum(count * (count - 1) for count in tally.values()) / (total * (total - 1))


def _beyond_chance(observed: float, by_chance: float) -> float:
    return (observed - by_chance) / (1 - by_chance)


def _explain_gap(raw: float, kappa: float, commonest: float) -> str:
    if kappa - raw >= PUZZLING_GAP:
        return (
            "Kappa and alpha are higher than the share matching because they count each pair of "
            "people who agree, while an item matches only when everyone does."
        )
    if raw - kappa < PUZZLING_GAP:
        return ""
    if commonest >= DOMINANT_SHARE:
        return (
            f"One answer makes up {min(commonest, 0.99):.0%} of those given, so people would "
            "often match by chance alone. Kappa and alpha count only agreement beyond chance, "
            "which here rests on the items where someone answered otherwise."
        )
    return (
        "Kappa and alpha are lower than the share matching because they leave out the matches "
        "that chance alone would give: 0 is chance, and 1 is full agreement."
    )
