"""What a run, and the judges that follow it, are likely to do and cost."""

from collections.abc import Iterable
from copy import copy
from dataclasses import dataclass
from decimal import Decimal

from metis_review.accounts.actor import Actor
from metis_review.runs.models import Candidate, Judge, Run
from metis_review.runs.planning import plan_run, price
from metis_review.runs.tasks import task_of


@dataclass(frozen=True)
class Part:
    """One run's share."""

    title: str
    cases: int
    estimate: Decimal
    budget: Decimal
    destination: str | None

    @classmethod
    def of(cls, run: Run) -> "Part":
        destination = config.destination if (config := run.machine.settings) else None
        return cls(run.title, run.total, run.estimate, run.budget, destination)


@dataclass(frozen=True)
class Forecast:
    run: Part
    judging: list[Part]

    @property
    def parts(self) -> list[Part]:
        """Those that have something to do."""
        return [part for part in (self.run, *self.judging) if part.cases]

    @property
    def estimate(self) -> Decimal:
        return sum((part.estimate for part in self.parts), Decimal(0))

    @property
    def destinations(self) -> list[str]:
        return sorted({part.destination for part in self.parts if part.destination})


def forecast(run: Run, judges: Iterable[Judge]) -> Forecast:
    return Forecast(Part.of(run), [Part.of(_rating_after(run, judge)) for judge in judges])


def forecast_by_id(actor: Actor, candidate_id: int, *choices: int) -> Forecast:
    """The choices are those of `as_ids`."""
    judge_id, rival_id, variants, repeats, both_orders, *then_judges = choices
    candidates = Candidate.objects.filter(project=actor.project)
    judges = Judge.objects.filter(project=actor.project).order_by("id")
    run = plan_run(
        actor,
        candidates.get(pk=candidate_id),
        judge=judges.filter(pk=judge_id).first(),
        rival=candidates.filter(pk=rival_id).first(),
        variants=bool(variants),
        repeats=repeats,
        both_orders=bool(both_orders),
    )
    return forecast(run, judges.filter(pk__in=then_judges))


def as_ids(
    candidate: Candidate,
    *,
    judge: Judge | None = None,
    rival: Candidate | None = None,
    variants: bool = False,
    repeats: int = 1,
    both_orders: bool = False,
    judges: Iterable[Judge] = (),
) -> list[int]:
    """A job carries only numbers."""
    machines = [each.pk if each else 0 for each in (candidate, judge, rival)]
    return [*machines, int(variants), repeats, int(both_orders), *(each.pk for each in judges)]


def _rating_after(run: Run, judge: Judge) -> Run:
    """It rates one answer to each case: those that are here, and those that the run will add."""
    rating = copy(run)
    rating.repeats = 1
    coming = run.total if run.repeats == 1 else task_of(rating).count()
    rating.judge = judge
    price(rating, coming + task_of(rating).count())
    return rating
