from dataclasses import dataclass

from django.db.models import Count, Exists, Q, QuerySet

from metis_review.accounts.actor import Actor
from metis_review.accounts.queries import team
from metis_review.audits import offers
from metis_review.audits.models import Audit, DrawnCase, Labelling
from metis_review.database.custody import custody
from metis_review.database.prepared import prepared
from metis_review.records.access import visible
from metis_review.reviews.access import THIS_CASE
from metis_review.reviews.queries import MOST_WAITING
from metis_review.rubrics.comparison import fields_that_mean_otherwise
from metis_review.rubrics.models import RubricVersion
from metis_review.rubrics.queries import current_rubric
from metis_review.rules.authority import Action
from metis_review.runs.models import Attempt
from pipeline.contracts import NOT_EXECUTED

MOST_LOOKED_AT = 2000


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


def count_not_run(audit: Audit) -> int:
    attempts = Attempt.objects.filter(candidate=audit.candidate, **THIS_CASE)
    executed = Exists(attempts.exclude(outcome__in=NOT_EXECUTED))
    return audit.labelling.cases.exclude(executed).count()


def failed_cases(actor: Actor, audit: Audit) -> QuerySet[DrawnCase]:
    """Of a concluded audit. That a case is among them gives the machine's answer away."""
    ids = [failure["drawn_id"] for failure in audit.result.content["failures"]]
    return visible(actor, audit.labelling.cases.filter(pk__in=ids))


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
    """Counting stops at MOST_WAITING."""
    if not actor.judges or not offers.open_to(actor).exists():
        return 0
    with custody():
        return offers.free(actor)[:MOST_WAITING].count()


def count_stranded(actor: Actor, labelling: Labelling) -> int:
    """Open cases that nobody may label: all are unassigned, exposed, screened or unqualified.

    Only the next ones in line are looked at. The others reach the front as those are settled.
    """
    in_line = labelling.cases.filter(state=DrawnCase.State.OPEN).order_by("record")
    people = map(Actor.person, team(actor.project))
    with custody():
        left = set(in_line.values_list("pk", flat=True)[:MOST_LOOKED_AT])
        for person in people:
            if left and person.judges:
                left -= {pk for (pk,) in _answerable_among(person, ids=list(left))}
    return len(left)


@prepared
def _answerable_among(actor: Actor, *, ids: list[int]) -> QuerySet[DrawnCase, tuple[int]]:
    return offers.answerable(actor).filter(pk__one_of=ids).values_list("pk")


def labelled_under_an_old_rule(actor: Actor, labelling: Labelling) -> Q:
    """A condition on its cases. For a sealed batch, call it in custody."""
    rubric, outdated = current_rubric(actor).rubric, Q(pk__in=[])
    for used in RubricVersion.objects.filter(pk__in=labelling.cases.values("label__rubric")):
        changed = [field.id for field in fields_that_mean_otherwise(used, rubric)]
        outdated |= Q(label__rubric=used, field__in=changed)
    return outdated
