"""Which drawn cases a person may label. Call these in custody, where batches' cases lie."""

from functools import reduce
from operator import or_

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from metis_review.accounts.actor import Actor
from metis_review.audits.models import BlindAnswer, DrawnCase, Labelling, Unfinished
from metis_review.records.access import visible
from metis_review.reviews.access import answers_closed
from metis_review.rules.authority import Action, Grant, Role
from metis_review.rules.settlement import Response
from pipeline.tags import Severity

DUTIES = (Action.VERIFY, Action.SECOND, Action.ADJUDICATE)


def open_to(actor: Actor) -> QuerySet[Labelling]:
    """A developer never sees sealed text, whatever other role they hold."""
    mine = Q(sealed=False, reviewers=[])
    if Role.DEVELOPER not in actor.reviewer.roles:
        mine |= Q(reviewers__contains=[actor.user_id])
    return Labelling.objects.filter(mine, project=actor.project, closed=False)


def answerable(actor: Actor) -> QuerySet[DrawnCase]:
    """Open, within their authority, and on a case to which they have never been exposed."""
    mine = BlindAnswer.objects.filter(
        drawn=OuterRef("pk"), hearing=OuterRef("hearing"), reviewer_id=actor.user_id
    )
    may_rule = Q(duty=Action.ADJUDICATE) & ~Exists(mine.filter(response=Response.OUT_OF_SCOPE))
    covered = (_covered_by(grant) for grant in actor.grants if _fits_a_drawn_case(grant))
    return visible(actor, DrawnCase.objects.all()).filter(
        reduce(or_, covered, Q(pk__in=[])),
        answers_closed(actor),
        may_rule | ~Exists(mine),
        labelling__in=open_to(actor),
        state=DrawnCase.State.OPEN,
    )


def free(actor: Actor) -> QuerySet[DrawnCase]:
    """Those that nobody else holds, and that they have not postponed."""
    now = timezone.now()
    postponed = Unfinished.objects.filter(
        drawn=OuterRef("pk"), reviewer_id=actor.user_id, postponed_until__gt=now
    )
    unheld = Q(holder=None) | Q(holder_id=actor.user_id) | Q(lease_until__lt=now)
    return (
        answerable(actor).filter(unheld, ~Exists(postponed)).order_by("labelling", "record", "id")
    )


def heard(drawn: DrawnCase) -> list[BlindAnswer]:
    """Oldest first, since the case was last put to people."""
    return list(drawn.answers.filter(hearing=drawn.hearing).order_by("id"))


def is_ruling_next(actor: Actor, drawn: DrawnCase, answers: list[BlindAnswer]) -> bool:
    """An adjudicator locks an answer of their own before seeing the others."""
    has_answered = any(answer.reviewer_id == actor.user_id for answer in answers)
    return drawn.duty == Action.ADJUDICATE and has_answered


def _fits_a_drawn_case(grant: Grant) -> bool:
    return grant.action in DUTIES and not grant.tags and grant.up_to != Severity.LOW


def _covered_by(grant: Grant) -> Q:
    places = (Q(record__jurisdiction__iexact=name) for name in grant.jurisdictions)
    fields = Q(field__in=grant.fields) if grant.fields else Q()
    return Q(duty=grant.action.value) & fields & reduce(or_, places, Q())
