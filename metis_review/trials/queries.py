from dataclasses import dataclass

from django.db.models import Count, QuerySet, Sum

from metis_review.accounts.actor import Actor
from metis_review.accounts.models import Membership
from metis_review.accounts.queries import team
from metis_review.rules.authority import Action, Role, Scope
from metis_review.trials.models import Progress, Trial, TrialCase
from metis_review.trials.protocol import Unit
from pipeline.tags import Severity

# No grant that is narrowed to some fields, places or tags covers this.
ANY_ORDINARY_CASE = Scope("", severity=Severity.HIGH)


@dataclass(frozen=True)
class Spent:
    questions: int
    seconds: int

    def measured_in(self, unit: Unit) -> float:
        return self.seconds / 60 if unit == Unit.MINUTES else self.questions


def project_trials(actor: Actor) -> QuerySet[Trial]:
    trials = Trial.objects.filter(project=actor.project).order_by("-id")
    return trials.select_related("candidate", "progress", "labelling")


def locked_progress(trial: Trial) -> Progress:
    return Progress.objects.select_for_update().get(trial=trial)


def able_to_serve(actor: Actor) -> list[Membership]:
    """Arms are comparable only if each reviewer may answer whatever their arm chooses."""
    return [
        member
        for member in team(actor.project)
        if Role.DEVELOPER not in member.roles
        and Actor.person(member).may(Action.VERIFY, ANY_ORDINARY_CASE)
    ]


def cases_of(trial: Trial, arm: str) -> list[TrialCase]:
    return list(trial.cases.filter(arm=arm).select_related("judgment").order_by("record", "field"))


def unanswered(trial: Trial) -> QuerySet[TrialCase]:
    return trial.cases.filter(question__isnull=False, judgment=None)


def spent_by(trial: Trial, arm: str) -> Spent:
    totals = {"questions": Count("judgment"), "seconds": Sum("seconds", default=0)}
    return Spent(**trial.cases.filter(arm=arm).aggregate(**totals))
