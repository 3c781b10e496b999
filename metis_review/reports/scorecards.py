"""Each judge's verdicts against people's labels."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from metis_review.accounts.actor import Actor
from metis_review.gold.models import GoldVersion
from metis_review.rules.signals import tags_of_error
from metis_review.runs.costs import paid_model
from metis_review.runs.models import Candidate, Judge, Rating
from metis_review.runs.queries import Gist
from metis_review.stats import judging
from metis_review.stats.calibration import (
    OfProbabilities,
    OfVerdicts,
    of_probabilities,
    of_verdicts,
)
from pipeline.rubric import Field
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


@dataclass
class _Ratings:
    rated: Counter[str] = field(default_factory=Counter)  # by field
    by_matter: Counter[tuple[str, str, bool]] = field(default_factory=Counter)
    stated: dict[str, list[tuple[str, float, bool]]] = field(default_factory=dict)  # by criterion
    serious: Counter[tuple[str, str, bool]] = field(default_factory=Counter)  # by matter too
    by_tag: dict[str, Marks] = field(default_factory=lambda: defaultdict(Counter))
    by_criterion: dict[str, Marks] = field(default_factory=lambda: defaultdict(Counter))


class Scorecards:
    def __init__(
        self, actor: Actor, fields: Mapping[str, Field], candidates: Mapping[int, Candidate]
    ) -> None:
        self.actor, self.fields, self.candidates = actor, fields, candidates
        self.ratings: dict[tuple[int, int], _Ratings] = defaultdict(_Ratings)
        self.records = 0
        self.labelled: Counter[str] = Counter()  # by field
        self.attempted: Counter[tuple[int, str]] = Counter()  # by candidate and field
        self.answered: Counter[tuple[int, str]] = Counter()

    def add(
        self,
        matters: Mapping[int, str],
        standing: Collection[Gist],
        answers: Mapping[int, Gist],
        gold: Mapping[tuple[int, str], GoldVersion],
    ) -> None:
        """`matters` has a key for each record of the batch."""
        self.records += len(matters)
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

    def results(self) -> list[Scorecard]:
        return [self._scorecard(*key) for key in sorted(self.ratings, reverse=True)]

    def _mark(
        self,
        ratings: _Ratings,
        matter: str,
        attempt: Gist,
        gold: GoldVersion,
        given: Given,
    ) -> None:
        verdict = judging.overall([said for said, _ in given.values()])
        wrong = not self.fields[attempt.field].allows(gold.allowed, attempt.label)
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

    def _scorecard(self, judge_id: int, candidate_id: int) -> Scorecard:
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


def _each(groups: dict[str, Marks]) -> dict[str, judging.Confusion]:
    largest_first = sorted(groups, key=lambda name: (-groups[name].total(), name))
    return {name: judging.confusion(groups[name].elements()) for name in largest_first}
