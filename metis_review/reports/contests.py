"""Each judge's choices between two candidates' answers, against people's labels."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

from metis_review.gold.models import GoldVersion
from metis_review.runs.models import Candidate, Judge, Preference
from metis_review.runs.queries import Gist
from metis_review.stats import judging
from metis_review.stats.intervals import Rate
from pipeline.rubric import Field


@dataclass(frozen=True)
class Contest:
    """One judge's choices between two candidates, on the cases where they differ."""

    judge_id: int
    judge: str
    first: str
    second: str
    winners: Counter[str]
    steady: Rate  # of pairs shown in both orders, those with the same verdict in both
    with_people: Rate  # of pairs with just one right answer, those where it chose that one
    both_orders: judging.Pairwise  # of pairs that are both of the above


@dataclass
class _Choices:
    winners: Counter[str] = field(default_factory=Counter)
    steady: Counter[bool] = field(default_factory=Counter)
    with_people: Counter[bool] = field(default_factory=Counter)
    both_orders: Counter[judging.Comparison] = field(default_factory=Counter)


class Contests:
    def __init__(self, fields: Mapping[str, Field], candidates: Mapping[int, Candidate]) -> None:
        self.fields, self.candidates = fields, candidates
        self.choices: dict[tuple[int, int, int], _Choices] = defaultdict(_Choices)

    def add(self, answers: Mapping[int, Gist], gold: Mapping[tuple[int, str], GoldVersion]) -> None:
        for preference in Preference.objects.filter(first__in=answers):
            if second := answers.get(preference.second_id):
                first = answers[preference.first_id]
                self._weigh(preference, first, second, gold.get(first.case_key))

    def results(self) -> list[Contest]:
        return [self._contest(*key) for key in sorted(self.choices, reverse=True)]

    def _weigh(
        self, preference: Preference, first: Gist, second: Gist, gold: GoldVersion | None
    ) -> None:
        choices = self.choices[preference.judge_id, first.candidate_id, second.candidate_id]
        choices.winners[preference.winner] += 1
        shown = {
            each["swapped"]: None if each["winner"] == "no_verdict" else each["winner"]
            for each in preference.showings
        }
        if len(shown) == 2:
            choices.steady[preference.winner != "no_verdict"] += 1
        allows = self.fields[first.field].allows
        if gold and allows(gold.allowed, first.label) != allows(gold.allowed, second.label):
            preferred = "first" if allows(gold.allowed, first.label) else "second"
            choices.with_people[preference.winner == preferred] += 1
            if len(shown) == 2:
                choices.both_orders[judging.Comparison(preferred, shown[False], shown[True])] += 1

    def _contest(self, judge_id: int, first_id: int, second_id: int) -> Contest:
        choices = self.choices[judge_id, first_id, second_id]
        return Contest(
            judge_id,
            Judge.objects.get(pk=judge_id).name,
            self.candidates[first_id].name,
            self.candidates[second_id].name,
            choices.winners,
            Rate(choices.steady[True], choices.steady.total()),
            Rate(choices.with_people[True], choices.with_people.total()),
            judging.pairwise_accuracy(choices.both_orders.elements()),
        )
