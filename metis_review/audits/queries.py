from dataclasses import dataclass

from django.db.models import Count, Exists, OuterRef, Q, QuerySet

from metis_review.accounts.actor import Actor
from metis_review.accounts.queries import team
from metis_review.audits import offers
from metis_review.audits.models import Audit, DrawnCase, Labelling
from metis_review.database.custody import custody
from metis_review.reviews.queries import MOST_COUNTED
from metis_review.rules.authority import Action


@dataclass(frozen=True)
class Progress:
    asked: int
    settled: int
    disputed: int

    @property
    def open(self) -> int:
        return self.asked - self.settled


def project_audits(actor: Actor) -> QuerySet[Audit]:
    audits = Audit.objects.filter(project=actor.project).order_by("-id")
    return audits.select_related("candidate", "labelling", "frame", "result")


def progress(labelling: Labelling) -> Progress:
    with custody():  # only counts leave
        return Progress(
            **labelling.cases.aggregate(
                asked=Count("id", ~Q(state=DrawnCase.State.UNASKED)),
                settled=Count("id", Q(state=DrawnCase.State.SETTLED)),
                disputed=Count("id", Q(state=DrawnCase.State.OPEN, duty=Action.ADJUDICATE)),
            )
        )


def count_waiting(actor: Actor) -> int:
    """Counting stops at MOST_COUNTED."""
    if not actor.judges or not offers.open_to(actor).exists():
        return 0
    with custody():
        return offers.free(actor)[:MOST_COUNTED].count()


def count_stranded(actor: Actor, labelling: Labelling) -> int:
    """Open cases that nobody may label: all are unassigned, exposed, screened or unqualified."""
    cases = labelling.cases.filter(state=DrawnCase.State.OPEN)
    for member in team(actor.project):
        if (person := Actor.person(member)).judges:
            cases = cases.exclude(Exists(offers.answerable(person).filter(pk=OuterRef("pk"))))
    with custody():
        return cases.count()
