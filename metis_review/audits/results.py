"""What an audit reports. It holds counts, rates and ids, and none of a record's words."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from django.db.models import Sum
from more_itertools import map_reduce

from metis_review.audits.findings import (
    ALPHA,
    Scored,
    by_case,
    count_outcomes,
    independent,
    sample_of,
)
from metis_review.audits.models import Audit, BlindAnswer
from metis_review.rules.settlement import Response
from metis_review.rules.signals import Kind
from metis_review.runs.grading import instability
from metis_review.runs.models import Attempt, Rating, Signal
from metis_review.stats import calibration, judging
from metis_review.stats.estimates import Estimate, estimate, failing_matters, weighted_rate
from metis_review.stats.intervals import Rate
from metis_review.stats.samples import Extremes
from pipeline.contracts import Value
from pipeline.tags import Severity


class Failure(Value):
    drawn_id: int
    tags: tuple[str, ...]
    serious: bool | None  # none where nobody graded it, and the two answers alone do not show
    unflagged: bool  # no check, judge or other candidate had raised a doubt


class JudgeResult(Value):
    name: str
    whole: bool  # it rated every labelled answer, and all had the same chance of being drawn
    confusion: judging.Confusion
    probabilities: dict[str, calibration.OfProbabilities]  # by criterion


class Result(Value):
    estimate: Estimate  # wrong or unanswered: of all cases, or of the average matter's
    serious: Estimate  # cases, or whole matters, with a serious failure
    serious_matters: Rate  # of those that a drawn case lies in
    unflagged: Estimate  # as `estimate`, where nothing had raised a doubt
    strata: list[tuple[str, Estimate]]
    coverage: float | None
    answered: int
    among_answered: Extremes | None
    outcomes: dict[str, int]
    failures: list[Failure]
    judges: list[JudgeResult]
    unstable: Rate  # of the cases that were put to it more than once
    disputed: Rate  # of the cases that two people labelled
    minutes: float
    simulated: bool

    @property
    def ungraded(self) -> int:
        return sum(failure.serious is None for failure in self.failures)


def describe(audit: Audit, cases: Sequence[Scored]) -> Result:
    """The rate over everything assigned, and beside it coverage and the error among answers."""
    failures = {failure.drawn_id: failure for failure in _failures(audit, cases)}

    def failed(way: str) -> Callable[[Scored], float | None]:
        def loss(case: Scored) -> float | None:
            found: bool | None = getattr(failures.get(case.drawn.pk), way, False)
            return found or (None if case.loss is None else found)

        return loss

    def bounds(loss: Callable[[Scored], float | None]) -> Estimate:
        found = estimate(independent(audit, by_case(audit, cases, loss)), ALPHA)
        return replace(found, cases=len(cases))

    sample, serious = sample_of(audit, cases), by_case(audit, cases, failed("serious"))
    answered = {case.drawn.case_key for case in cases if case.attempt and case.attempt.answered}
    covered = weighted_rate(by_case(audit, cases, lambda case: case.drawn.case_key in answered))
    strata = map_reduce(cases if audit.strata else [], lambda case: case.drawn.stratum)
    answers = BlindAnswer.objects.filter(drawn__labelling=audit.labelling)
    matters = serious.by_matter()
    return Result(
        estimate=bounds(lambda case: case.loss),
        serious=(failing_matters if audit.by_matter else estimate)(serious, ALPHA),
        serious_matters=Rate(sum(any(seen.best for seen in m) for m in matters), len(matters)),
        unflagged=bounds(failed("unflagged")),
        strata=[
            (name, estimate(sample.of_cases({case.drawn.case_key for case in some}), ALPHA))
            for name, some in sorted(strata.items())
        ],
        coverage=covered.best if covered else None,
        answered=len(answered),
        among_answered=weighted_rate(by_case(audit, cases).of_cases(answered)),
        outcomes=count_outcomes(cases),
        failures=sorted(failures.values(), key=lambda failure: not failure.serious),
        judges=list(_judges(audit, cases)),
        unstable=_unstable(audit, cases),
        disputed=_disputed(audit),
        minutes=answers.aggregate(all=Sum("active_seconds", default=0))["all"] / 60,
        simulated=any(case.drawn.label.simulated for case in cases if case.drawn.label),
    )


def _failures(audit: Audit, cases: Sequence[Scored]) -> Iterator[Failure]:
    """A failed critical check is one too, even where the answer is right."""
    attempts = [case.attempt for case in cases if case.attempt]
    signals = Signal.objects.filter(attempt__in=attempts).exclude(kind=Kind.GOLD)
    flagged = set(signals.values_list("attempt", flat=True))
    critical = signals.filter(kind=Kind.CHECK, severity=Severity.CRITICAL)
    broke_a_limit = dict(critical.values_list("attempt", "tags"))
    for case in cases:
        if case.attempt and (case.loss or case.attempt.pk in broke_a_limit):
            checks = broke_a_limit.get(case.attempt.pk, ())
            yield Failure(
                drawn_id=case.drawn.pk,
                tags=(*checks, *case.tags),
                serious=case.attempt.pk in broke_a_limit
                or case.failed_seriously(audit.policy.policy),
                unflagged=case.attempt.pk not in flagged,
            )


def _judges(audit: Audit, cases: Sequence[Scored]) -> Iterator[JudgeResult]:
    known = {
        case.attempt.pk: bool(case.loss)
        for case in cases
        if case.attempt and case.attempt.answered and case.loss is not None
    }
    ratings = Rating.objects.filter(attempt__in=known).values_list(
        "judge__name", "attempt", "matter__key", "criterion", "verdict", "probability", named=True
    )
    equal_chances = len({case.drawn.probability for case in cases}) == 1
    for name, its_own in sorted(map_reduce(ratings, lambda each: each.judge__name).items()):
        verdicts, stated = defaultdict(list), defaultdict(list)
        for _, attempt_id, matter, criterion, verdict, probability in its_own:
            verdicts[matter, attempt_id].append(verdict)
            if probability is not None:
                stated[criterion].append((matter, probability, known[attempt_id]))
        marks = ((key, judging.overall(said), known[pk]) for (key, pk), said in verdicts.items())
        yield JudgeResult(
            name=name,
            whole=equal_chances and len(verdicts) == len(known),
            confusion=judging.confusion_across_matters(marks),
            probabilities={c: calibration.of_probabilities(stated[c]) for c in sorted(stated)},
        )


def _unstable(audit: Audit, cases: Sequence[Scored]) -> Rate:
    records = {case.drawn.record_id for case in cases}
    repeats = Attempt.objects.filter(candidate=audit.candidate, record__in=records)
    return instability(audit.rubric.rubric, [c.attempt for c in cases if c.attempt], repeats)


def _disputed(audit: Audit) -> Rate:
    """An adjudicator's own answer is left out, as only a doubt calls for one."""
    rubric, said = audit.rubric.rubric, defaultdict(list)
    answers = BlindAnswer.objects.filter(
        drawn__labelling=audit.labelling, drawn__needs_two=True, is_ruling=False
    ).exclude(response=Response.OUT_OF_SCOPE)
    for drawn_id, field, values in answers.order_by("id").values_list("drawn", "field", "values"):
        said[drawn_id].append(frozenset(map(rubric.field(field).comparable, values)))
    differ = Counter(each[0] != each[1] for each in said.values() if each[1:])
    return Rate(differ[True], differ.total())
