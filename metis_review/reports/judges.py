"""Each judge's verdicts against people's labels."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from metis_review.accounts.actor import Actor
from metis_review.gold.models import GoldVersion
from metis_review.gold.queries import valid_gold
from metis_review.records.models import Record
from metis_review.reports.scores import answers_on, declared_set, in_batches
from metis_review.rubrics.queries import current_rubric
from metis_review.rules.signals import tags_of_error
from metis_review.runs.costs import paid_model
from metis_review.runs.models import Candidate, Judge, Preference, Rating
from metis_review.runs.queries import Gist
from metis_review.stats import judging
from metis_review.stats.calibration import (
    OfProbabilities,
    OfVerdicts,
    of_probabilities,
    of_verdicts,
)
from metis_review.stats.intervals import Rate
from pipeline.tags import Severity

Given = dict[str, tuple[str, float | None]]  # by criterion: a verdict and a probability
Marks = Counter[tuple[str, bool]]  # by verdict, and whether people found the answer wrong


@dataclass(frozen=True)
class Scorecard:
    """One judge on one candidate's answers."""

    judge_id: int
    judge: str
    candidate: str
    same_model: bool  # which tends to favour its own answers
    rated: int
    whole: bool  # gold and ratings cover whole fields, so shares mean something
    confusion: judging.Confusion
    serious: judging.Confusion
    by_tag: dict[str, judging.Confusion]
    by_criterion: dict[str, judging.Confusion]
    calibration: OfVerdicts | None
    probabilities: dict[str, OfProbabilities]  # by criterion, where it stated any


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


@dataclass(frozen=True)
class JudgeFigures:
    scorecards: list[Scorecard]
    contests: list[Contest]


@dataclass
class _Ratings:
    rated: Counter[str] = field(default_factory=Counter)  # by field
    by_matter: Counter[tuple[str, str, bool]] = field(default_factory=Counter)
    stated: dict[str, list[tuple[str, float, bool]]] = field(default_factory=dict)  # by criterion
    serious: Counter[tuple[str, str, bool]] = field(default_factory=Counter)  # by matter too
    by_tag: dict[str, Marks] = field(default_factory=lambda: defaultdict(Counter))
    by_criterion: dict[str, Marks] = field(default_factory=lambda: defaultdict(Counter))


@dataclass
class _Choices:
    winners: Counter[str] = field(default_factory=Counter)
    steady: Counter[bool] = field(default_factory=Counter)
    with_people: Counter[bool] = field(default_factory=Counter)
    both_orders: Counter[judging.Comparison] = field(default_factory=Counter)


def judge_figures(actor: Actor) -> JudgeFigures:
    count = _Count(actor)
    for records in in_batches(declared_set(actor)):
        count.add(records)
    return JudgeFigures(
        [count.scorecard(*key) for key in sorted(count.ratings, reverse=True)],
        [count.contest(*key) for key in sorted(count.choices, reverse=True)],
    )


class _Count:
    def __init__(self, actor: Actor) -> None:
        self.actor = actor
        self.fields = {each.id: each for each in current_rubric(actor).rubric.fields}
        self.candidates = Candidate.objects.filter(project=actor.project).in_bulk()
        self.ratings: dict[tuple[int, int], _Ratings] = defaultdict(_Ratings)
        self.choices: dict[tuple[int, int, int], _Choices] = defaultdict(_Choices)
        self.records = 0
        self.labelled: Counter[str] = Counter()  # by field
        self.attempted: Counter[tuple[int, str]] = Counter()  # by candidate and field
        self.answered: Counter[tuple[int, str]] = Counter()

    def add(self, records: list[Record]) -> None:
        matters = {record.pk: record.matter.key for record in records}
        versions = valid_gold(self.actor).filter(record__in=matters).select_related("decision")
        columns = ("record", "field", "allowed", "decision__tags", "decision__severity")
        gold = {version.case_key: version for version in versions.only(*columns)}
        standing = answers_on(matters, self.candidates.values()).values()
        answers = {a.pk: a for a in standing if a.answered and a.field in self.fields}
        self.records += len(records)
        self.labelled.update(name for _, name in gold)
        self.attempted.update((each.candidate_id, each.field) for each in standing)
        self.answered.update((each.candidate_id, each.field) for each in answers.values())
        verdicts: dict[tuple[int, int], Given] = defaultdict(dict)
        rated = Rating.objects.filter(attempt__in=answers)
        for attempt_id, judge_id, criterion, verdict, probability in rated.values_list(
            "attempt", "judge", "criterion", "verdict", "probability"
        ):
            verdicts[attempt_id, judge_id][criterion] = verdict, probability
        for (attempt_id, judge_id), given in verdicts.items():
            attempt = answers[attempt_id]
            ratings = self.ratings[judge_id, attempt.candidate_id]
            ratings.rated[attempt.field] += 1
            if version := gold.get(attempt.case_key):
                self._mark(ratings, matters[attempt.record_id], attempt, version, given)
        for preference in Preference.objects.filter(first__in=answers):
            if second := answers.get(preference.second_id):
                first = answers[preference.first_id]
                self._weigh(preference, first, second, gold.get(first.case_key))

    def _mark(
        self,
        ratings: _Ratings,
        matter: str,
        attempt: Gist,
        gold: GoldVersion,
        given: Given,
    ) -> None:
        verdict = judging.overall([said for said, _ in given.values()])
        wrong = not self._is_right(attempt, gold)
        ratings.by_matter[matter, verdict, wrong] += 1
        for criterion, (said, probability) in given.items():
            ratings.by_criterion[criterion][said, wrong] += 1
            if probability is not None:
                ratings.stated.setdefault(criterion, []).append((matter, probability, wrong))
        if not wrong:
            return
        tags = set(tags_of_error(self.fields[attempt.field], attempt.label, gold.allowed))
        tags.update(gold.decision.tags if gold.decision else ())
        for tag in tags - {"unclassified"} or {"unclassified"}:
            ratings.by_tag[tag][verdict, True] += 1
        decided = Severity(gold.decision.severity) if gold.decision else Severity.LOW
        if self.actor.policy.is_serious(tags) or decided.rank >= Severity.HIGH.rank:
            ratings.serious[matter, verdict, True] += 1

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
        if gold and self._is_right(first, gold) != self._is_right(second, gold):
            preferred = "first" if self._is_right(first, gold) else "second"
            choices.with_people[preference.winner == preferred] += 1
            if len(shown) == 2:
                choices.both_orders[judging.Comparison(preferred, shown[False], shown[True])] += 1

    def _is_right(self, attempt: Gist, gold: GoldVersion) -> bool:
        return self.fields[attempt.field].allows(gold.allowed, attempt.label)

    def scorecard(self, judge_id: int, candidate_id: int) -> Scorecard:
        ratings = self.ratings[judge_id, candidate_id]
        confusion = judging.confusion_across_matters(ratings.by_matter.elements())
        # Gold or ratings on only some of a field's cases were chosen, often for being doubtful.
        whole = confusion.total > 0 and all(
            self.labelled[name] == self.attempted[candidate_id, name] == self.records
            and rated == self.answered[candidate_id, name]
            for name, rated in ratings.rated.items()
            if self.labelled[name]
        )
        judge, candidate = Judge.objects.get(pk=judge_id), self.candidates[candidate_id]
        judging_with, answering_with = paid_model(judge.settings), paid_model(candidate.settings)
        return Scorecard(
            judge_id,
            judge.name,
            candidate.name,
            bool(judging_with and answering_with and judging_with.model == answering_with.model),
            ratings.rated.total(),
            whole,
            confusion,
            judging.confusion_across_matters(ratings.serious.elements()),
            _each(ratings.by_tag),
            _each(ratings.by_criterion) if len(ratings.by_criterion) > 1 else {},
            of_verdicts(ratings.by_matter.elements()) if whole else None,
            {name: of_probabilities(stated) for name, stated in sorted(ratings.stated.items())},
        )

    def contest(self, judge_id: int, first_id: int, second_id: int) -> Contest:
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


def _each(groups: dict[str, Marks]) -> dict[str, judging.Confusion]:
    largest_first = sorted(groups, key=lambda name: (-groups[name].total(), name))
    return {name: judging.confusion(groups[name].elements()) for name in largest_first}
