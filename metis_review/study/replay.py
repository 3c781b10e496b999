"""Runs every arm at one budget, and scores what each let through."""

import time
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from decimal import Decimal

from metis_review.errors import BadInputError
from metis_review.rules.policy import Policy
from metis_review.stats.bootstrap import spread_across_matters
from metis_review.stats.designs import Design, Unit, whole_matters
from metis_review.stats.samples import Sample, differences, losses
from metis_review.study.arms import ARMS, given_for
from metis_review.study.cases import Material
from metis_review.study.results import FEW_MATTERS, Arm, Rate, Result, Slice
from metis_review.study.settings import Settings


def replay(
    material: Material,
    history: Material,
    settings: Settings,
    policy: Policy,
    after_each_arm: Callable[[], None] = lambda: None,
) -> Result:
    if not material.cases:
        raise BadInputError("No case has both a label and an answer that a label can score.")
    given = given_for(material, history, settings.budget, settings.seed, policy)
    reviewed, seconds = {}, {}
    for name, arm in ARMS.items():
        began = time.perf_counter()
        reviewed[name] = arm(given)
        seconds[name] = time.perf_counter() - began
        after_each_arm()
    key, cases = _Key(material, policy), material.cases
    baseline = key.serious - set(reviewed["disagreement"])
    answered = {place for place, case in enumerate(cases) if not case.clues.abstains}
    judges = sorted({judge for case in cases for judge in case.clues.accepted_by})
    return Result(
        cases=len(cases),
        matters=len(material.matters),
        errors=len(key.wrong),
        serious_errors=len(key.serious),
        unscored=len(material.unscored),
        history_cases=len(history.cases),
        **dict(settings),
        arms={name: key.score(reviewed[name], baseline, settings, seconds[name]) for name in ARMS},
        fields=key.slices(),
        coverage=Rate(count=len(answered), of=len(cases) + len(material.unscored)),
        errors_among_answered=key.rate(key.wrong, answered),
        false_acceptance={judge: key.rate(key.accepted_by(judge), key.wrong) for judge in judges},
        candidate_tokens=sum(case.tokens for case in cases) or None,
        candidate_dollars=sum((case.cost for case in cases), Decimal(0)) or None,
        warnings=[*material.warnings, *_cautions(material, key)],
    )


def _cautions(material: Material, key: "_Key") -> Iterable[str]:
    if key.wrong and not key.serious:
        yield "No error here counts as serious, so compare the arms by the errors that they found."
    if count := sum(material.errors[i] == ("unclassified",) for i in key.wrong - key.serious):
        yield (
            "Errors that count as not serious only because the two answers do not show their "
            f"kind, and nobody graded them: {count:,}."
        )
    if len(material.matters) < FEW_MATTERS:
        yield f"With fewer than {FEW_MATTERS} matters, the intervals are likely to be too narrow."
    if not any(case.clues.signals for case in material.cases):
        yield "No case has a signal, so the disagreement arm chose at random."


class _Key:
    """The labels, which only the scoring reads. Cases are known by their places."""

    def __init__(self, material: Material, policy: Policy) -> None:
        self._material, self._cases = material, material.cases
        self._all = range(len(self._cases))
        self.wrong = {place for place, tags in enumerate(material.errors) if tags}
        self.serious = {place for place in self.wrong if policy.is_serious(material.errors[place])}

    def score(
        self, reviewed: Sequence[int], baseline: set[int], settings: Settings, seconds: float
    ) -> Arm:
        # An arm with no reviewer can only hold back what its judges reject.
        withheld = set() if reviewed else self._rejected()
        escaped = self.serious - set(reviewed) - withheld
        finds = [number for number, place in enumerate(reviewed, 1) if place in self.wrong]
        minutes = len(reviewed) * settings.minutes_per_question
        paired = differences(
            self._design(self._all), self._marks(escaped), self._marks(baseline), escaped ^ baseline
        )
        return Arm(
            found=len(finds),
            serious_found=len(self.serious.intersection(reviewed)),
            escaped=self.rate(escaped, self._all),
            escaped_beyond_disagreement=_rate(len(escaped) - len(baseline), paired),
            escaped_by_field=self._by_field(escaped),
            withheld=len(withheld),
            questions=len(reviewed),
            records_opened=len({self._cases[place].record for place in reviewed}),
            estimated_minutes=minutes,
            estimated_minutes_per_error=minutes / len(finds) if finds else None,
            compute_seconds=round(seconds, 3),
            finds=finds,
            reviewed=[(self._cases[i].record, self._cases[i].clues.field) for i in reviewed],
        )

    def rate(self, these: set[int], among: Collection[int]) -> Rate:
        sample = losses(self._design(among), self._marks(these))
        return _rate(len(these.intersection(among)), sample)

    def accepted_by(self, judge: str) -> set[int]:
        return {place for place in self._all if judge in self._cases[place].clues.accepted_by}

    def slices(self) -> dict[str, Slice]:
        cases, wrong, serious = map(self._by_field, (self._all, self.wrong, self.serious))
        return {
            field: Slice(
                name=name, cases=cases[field], errors=wrong[field], serious_errors=serious[field]
            )
            for field, name in self._material.field_names.items()
            if cases[field]
        }

    def _rejected(self) -> set[int]:
        return {i for i in self._all if self._cases[i].clues.is_rejected}

    def _by_field(self, places: Iterable[int]) -> Counter[str]:
        return Counter(self._cases[place].clues.field for place in sorted(places))

    def _design(self, places: Iterable[int]) -> Design:
        cases = self._cases
        return whole_matters(Unit(i, cases[i].matter, cases[i].record) for i in sorted(places))

    def _marks(self, these: set[int]) -> dict[object, float]:
        return {place: place in these for place in self._all}


def _rate(count: int, sample: Sample) -> Rate:
    spread = spread_across_matters(sample)
    low, high = (spread.low, spread.high) if spread else (None, None)
    return Rate(count=count, of=sample.design.frame_size, low=low, high=high)
