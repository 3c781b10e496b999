"""A trial's endpoints. The panel says what is an error, and reviewers only what was caught."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate

from django.db.models import Sum

from metis_review.audits.findings import ALPHA
from metis_review.audits.models import BlindAnswer, DrawnCase
from metis_review.gold.models import GoldVersion
from metis_review.rules.labelling import is_serious
from metis_review.stats.bootstrap import Spread, spread_across_matters, spread_between
from metis_review.stats.designs import random_cases
from metis_review.stats.estimates import estimate, weighted_rate
from metis_review.stats.samples import Sample, losses
from metis_review.study.results import FEW_MATTERS, Rate
from metis_review.trials import queries
from metis_review.trials.models import Progress, Stage, Trial, TrialCase
from metis_review.trials.protocol import JUDGES_ALONE, Endpoint
from metis_review.trials.results import ArmResult, Estimated, Findings, Range
from metis_review.workflows.case_files import Case

CUT_SHORT = {
    Stage.REVIEWING.value: "The review was ended early, so the arms' effort may not be matched.",
    Stage.AUDITING.value: "The audit was closed early. Cases with no label count as unknown.",
}


def score(trial: Trial, progress: Progress) -> Findings:
    arms = {arm: queries.cases_of(trial, arm) for arm in trial.protocol.arms}
    panel = _Panel(trial)
    baselines = {arm: panel.escapes(arms[its]) for arm, its in trial.protocol.baselines.items()}
    everything = [case for cases in arms.values() for case in cases]
    answers = BlindAnswer.objects.filter(drawn__labelling=trial.labelling)
    return Findings(
        arms={
            arm: _arm(trial, progress, cases, panel, baselines.get(arm))
            for arm, cases in arms.items()
        },
        false_acceptance=dict(panel.false_acceptance(everything)),
        panel_minutes=answers.aggregate(all=Sum("active_seconds", default=0))["all"] / 60,
        warnings=[
            *(CUT_SHORT[stage] for stage in progress.cut_short),
            *_cautions(trial, everything, simulated=answers.filter(simulated=True).exists()),
        ],
    )


class _Panel:
    def __init__(self, trial: Trial) -> None:
        self._endpoint, self._policy = trial.protocol.endpoint, trial.policy.policy
        self.drawn: dict[Case, DrawnCase] = {
            each.case_key: each for each in trial.labelling.cases.select_related("label")
        }

    def allows(self, case: TrialCase) -> list[str]:
        return self.drawn[case.case_key].allowed if case.case_key in self.drawn else []

    def escapes(self, cases: Sequence[TrialCase]) -> Sample:
        return self._sample(cases, {case.case_key: self._escaped(case) for case in cases})

    def false_acceptance(self, cases: Sequence[TrialCase]) -> Iterator[tuple[str, Estimated]]:
        wrong = {case.case_key for case in cases if case.error_by(self.allows(case))}
        for judge in sorted({judge for case in cases for judge in case.clues.accepted_by}):
            accepted = {case.case_key: judge in case.clues.accepted_by for case in cases}
            yield judge, _estimated(self._sample(cases, accepted).of_cases(wrong))

    def _escaped(self, case: TrialCase) -> bool | None:
        if _is_withheld(case) or case.error_by(case.said):
            return False
        if not (allowed := self.allows(case)):
            return None
        if not (tags := case.error_by(allowed)) or self._endpoint is Endpoint.ANY:
            return bool(tags)
        return is_serious(tags, self.drawn[case.case_key].graded_serious, self._policy)

    def _sample(self, cases: Sequence[TrialCase], found: Mapping[Case, bool | None]) -> Sample:
        drawn = (self.drawn[case.case_key] for case in cases if case.case_key in self.drawn)
        design = random_cases({each.unit: each.probability for each in drawn}, len(cases))
        return losses(design, dict(found.items()))


def _arm(
    trial: Trial,
    progress: Progress,
    cases: Sequence[TrialCase],
    panel: _Panel,
    baseline: Sample | None,
) -> ArmResult:
    arm, escapes = cases[0].arm, panel.escapes(cases)
    assigned, bounds = trial.assignment.arms[arm], estimate(escapes, ALPHA)
    reviewed = sorted((case for case in cases if case.judgment), key=lambda c: c.judgment_id or 0)
    clock = list(accumulate(case.seconds for case in reviewed))
    checked = [case for case in reviewed if case.said and panel.allows(case)]
    fields = trial.rubric.rubric.fields
    strata = [panel.drawn[case.case_key].stratum for case in cases if case.case_key in panel.drawn]
    compared = spread_between(escapes, baseline) if baseline else None
    return ArmResult(
        matters=len(assigned["matter_ids"]),
        cases=len(cases),
        unscored=assigned["unscored"],
        drawn_flagged=strata.count("flagged"),
        escaped=_estimated(escapes),
        escaped_bounds=Range(low=bounds.lower, high=bounds.upper),
        beyond_baseline=_range(compared),
        escaped_by_field={
            field.id: _estimated(
                escapes.of_cases({case.case_key for case in cases if case.field == field.id})
            )
            for field in fields
        },
        withheld=sum(map(_is_withheld, cases)),
        questions=len(reviewed),
        minutes=max(clock, default=0) / 60,
        finds=[
            at / 60 for at, case in zip(clock, reviewed, strict=True) if case.error_by(case.said)
        ],
        compute_seconds=round(progress.compute_seconds.get(arm, 0), 3),
        candidate_tokens=assigned["tokens"],
        candidate_dollars=assigned["dollars"],
        coverage=Rate(
            count=sum(not case.clues.abstains for case in cases),
            of=len(cases) + assigned["unscored"],
        ),
        overruled=Rate(
            count=sum(
                not trial.rubric.rubric.field(case.field).allows(panel.allows(case), case.said[0])
                for case in checked
            ),
            of=len(checked),
        ),
    )


def _is_withheld(case: TrialCase) -> bool:
    """An arm with no reviewer can only hold back what its judges reject."""
    return case.arm == JUDGES_ALONE and case.clues.is_rejected


def _estimated(sample: Sample) -> Estimated:
    rate, seen = weighted_rate(sample), sample.counted
    return Estimated(
        count=sum(each.best == 1 for each in seen),
        drawn=len(seen),
        unknown=sum(each.best != each.worst for each in seen),
        rate=Range(low=rate.best, high=rate.worst) if rate else None,
        by_matter=_range(spread_across_matters(sample)),
    )


def _range(spread: Spread | None) -> Range | None:
    """Matters that all came out alike give no width, which is no sign of certainty."""
    return Range(low=spread.low, high=spread.high) if spread and spread.low < spread.high else None


def _cautions(trial: Trial, cases: Sequence[TrialCase], *, simulated: bool) -> Iterator[str]:
    judgments = [case.judgment for case in cases if case.judgment]
    if simulated or any(judgment.simulated for judgment in judgments):
        yield "Some answers are simulated, so this is no evidence about the queue."
    if min(len(arm["matter_ids"]) for arm in trial.assignment.arms.values()) < FEW_MATTERS:
        yield f"With under {FEW_MATTERS} matters in an arm, intervals by matter may be too narrow."
    if exposed := sum(judgment.exposed for judgment in judgments):
        yield f"Answers from reviewers who had already looked at the machine's: {exposed:,}."
    gold = GoldVersion.objects.filter(record_id__in={case.record_id for case in cases})
    if outside := gold.values("record", "field").distinct().count():
        yield f"Cases also decided outside the trial, which count for no arm: {outside:,}."
