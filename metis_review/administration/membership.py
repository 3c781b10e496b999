"""Changes to a member, with what each does to the work that they hold."""

from collections.abc import Collection

from django.db.models import Q

from metis_review.accounts.actions import set_active, set_roles, set_weekly_minutes
from metis_review.accounts.actor import Actor
from metis_review.accounts.models import Membership
from metis_review.database.custody import custody
from metis_review.ledger.recording import action
from metis_review.records.access import visible
from metis_review.reviews.models import Lane, Slot
from metis_review.reviews.routing import within_authority
from metis_review.rules.authority import Role
from metis_review.workflows.calibration import stop_waiting


@action
def change(actor: Actor, member: Membership, roles: Collection[Role], minutes: int) -> None:
    """Minutes that are left as they were still get the usual amount for a first reviewing role."""
    if set(roles) != set(member.roles):
        take_back_work(set_roles(actor, member.user, roles))
    if minutes != member.weekly_minutes:
        set_weekly_minutes(actor, member, minutes)


@action
def deactivate(actor: Actor, member: Membership) -> None:
    set_active(actor, member, active=False)
    take_back_work(member)


@action
def take_back_work(member: Membership) -> None:
    """Frees the slots that they hold or are awaited on, and may no longer answer."""
    them = Actor.person(member)
    theirs = Slot.objects.filter(
        Q(holder_id=member.user_id) | Q(reserved_for_id=member.user_id), project=member.project
    )
    allowed = Q()
    for lane in Lane:
        allowed |= within_authority(them.grants, lane)
    with custody():  # sealed slots are freed too, and nothing about them is shown
        kept = visible(them, theirs).filter(allowed)
        lost = Q(pk__in=list(theirs.exclude(pk__in=kept).values_list("pk", flat=True)))
        stop_waiting(Actor.system(member.project), member.user_id, lost)
        Slot.objects.filter(lost, holder_id=member.user_id).update(holder=None)
