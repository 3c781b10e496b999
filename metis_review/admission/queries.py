from dataclasses import dataclass
from enum import StrEnum

from django.db.models import Exists, Q, QuerySet

from metis_review.accounts.actor import Actor
from metis_review.admission import pool
from metis_review.admission.models import Admission, Batch, Event, Nomination, Plan
from metis_review.database.custody import custody
from metis_review.pages.paging import MOST_COUNTED
from metis_review.reviews.access import THIS_CASE
from metis_review.runs.models import Attempt, Candidate
from metis_review.stats.multiplicity import ErrorBudget

BATCH_STATES = {
    "fresh": Q(admission=None, labelling__closed=False, was_exposed=False),
    "spent": Q(admission__isnull=False, retirement=None),
    "exposed": Q(was_exposed=True, retirement=None),
    "withdrawn": Q(admission=None, labelling__closed=True, retirement=None),
    "retired": Q(retirement__isnull=False),
}


class Stage(StrEnum):
    UNDER_WAY = "under way"
    SCORED = "scored"
    VOID = "void"
    ABANDONED = "abandoned"


@dataclass(frozen=True)
class Reserves:
    """What is left to spend."""

    unbatched: int  # sealed matters, counted as far as MOST_COUNTED
    fresh: int  # batches that are large enough for the plan
    plan: Plan | None
    budget: ErrorBudget | None

    @property
    def is_a_floor(self) -> bool:
        return self.unbatched >= MOST_COUNTED

    @property
    def by_budget(self) -> int:
        return self.budget.attempts_left(self.plan.terms.alpha) if self.plan and self.budget else 0

    @property
    def by_matters(self) -> int:
        return self.fresh + self.unbatched // self.plan.terms.matters if self.plan else 0

    @property
    def attempts_left(self) -> int:
        return min(self.by_budget, self.by_matters)


def plans(actor: Actor) -> QuerySet[Plan]:
    registered = Plan.objects.filter(project=actor.project).order_by("-number")
    return registered.select_related("incumbent", "budget", "author", "lapse")


def plan_in_force(actor: Actor) -> Plan | None:
    """The one under which candidates are nominated and batches committed."""
    newest = plans(actor).first()
    return None if newest is None or newest.has_lapsed else newest


def nominations(actor: Actor) -> QuerySet[Nomination]:
    made = Nomination.objects.filter(project=actor.project).order_by("-id")
    of_plan = ("plan__incumbent", "plan__budget", "plan__author", "plan__lapse")
    return made.select_related("candidate", *of_plan)


def nomination_of(actor: Actor, candidate: Candidate) -> Nomination | None:
    return nominations(actor).filter(candidate=candidate).first()


def batches(actor: Actor) -> QuerySet[Batch]:
    formed = Batch.objects.filter(project=actor.project).order_by("-number")
    return formed.select_related("labelling", "retirement", "admission__nomination__candidate")


def fresh_batches(actor: Actor) -> QuerySet[Batch]:
    return batches(actor).filter(BATCH_STATES["fresh"])


def search_batches(actor: Actor, q: str = "", state: str = "") -> QuerySet[Batch]:
    number = q.casefold().removeprefix("batch").strip()
    named = Q(number__iexact=number) | Q(admission__nomination__candidate__name__icontains=q)
    return batches(actor).filter(named if q else Q(), BATCH_STATES.get(state, Q()))


def admissions(actor: Actor) -> QuerySet[Admission]:
    """Every attempt, newest first."""
    made = Admission.objects.filter(project=actor.project).order_by("-id")
    related = ("batch__labelling", "nomination__candidate", "nomination__plan__incumbent", "author")
    return made.select_related(*related, "rubric").prefetch_related("events", "scorings")


def has_happened(admission: Admission, kind: Event.Kind) -> bool:
    return any(event.kind == kind for event in admission.events.all())


def stage_of(admission: Admission) -> Stage:
    if has_happened(admission, Event.Kind.ABANDONED):
        return Stage.ABANDONED
    if has_happened(admission, Event.Kind.VOIDED):
        return Stage.VOID
    return Stage.SCORED if admission.scorings.all() else Stage.UNDER_WAY


def answers_awaited(admission: Admission) -> list[tuple[Candidate, int]]:
    """Each version whose answers the custodian has to import, and how many are missing."""
    awaited = []
    for version in (each for each in admission.versions if not each.config):
        given = Attempt.objects.filter(candidate=version, **THIS_CASE)
        with custody():  # only a count leaves
            awaited.append(
                (version, admission.batch.labelling.cases.exclude(Exists(given)).count())
            )
    return [(version, count) for version, count in awaited if count]


def error_budget(plan: Plan) -> ErrorBudget:
    spent = Admission.objects.filter(nomination__plan__budget=plan.budget)
    alphas = spent.values_list("nomination__plan__content__alpha", flat=True)
    return ErrorBudget(plan.budget.total, tuple(alphas))


def reserves(actor: Actor) -> Reserves:
    plan = plans(actor).first()
    with custody():  # only a count leaves
        unbatched = pool.count(actor.project)
    fresh = fresh_batches(actor).filter(matters__gte=plan.terms.matters if plan else 0).count()
    return Reserves(unbatched, fresh, plan, error_budget(plan) if plan else None)
