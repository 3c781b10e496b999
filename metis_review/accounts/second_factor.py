"""Who must sign in with an authenticator app or a passkey, and whether they did."""

from allauth.account.authentication import get_authentication_records
from allauth.mfa.models import Authenticator
from django.conf import settings
from django.db.models import QuerySet
from django.http import HttpRequest

from metis_review.accounts.actor import Actor
from metis_review.accounts.models import Membership, User
from metis_review.database.prepared import prepared
from metis_review.rules.authority import Action, Role

ROLES = {Role.ATTORNEY, Role.CUSTODIAN, Role.ADMIN}
# The matrix can give these to someone of another role.
POWERS = {
    Action.ADJUDICATE,
    Action.SET_BOUNDARY,
    Action.SEAL,
    Action.MANAGE_PEOPLE,
    Action.MANAGE_POLICY,
}
ENROLLED_HERE = "enrolled_second_factor"


def is_enforced() -> bool:
    return settings.BEYOND_LOOPBACK or settings.SECOND_FACTOR_FOR_ALL


def is_required(user: User) -> bool:
    return is_enforced() and (
        settings.SECOND_FACTOR_FOR_ALL
        or user.is_staff
        or any(
            ROLES.intersection(member.roles) or POWERS & Actor.person(member).actions
            for member in _memberships(user_id=user.pk)
        )
    )


def count(user: User) -> int:
    return len(_factors(user_id=user.pk))


def was_shown(request: HttpRequest) -> bool:
    steps = get_authentication_records(request, request.user)
    return ENROLLED_HERE in request.session or any(step["method"] == "mfa" for step in steps)


def note_enrolment(request: HttpRequest) -> None:
    """Setting a factor up proves that this browser has it."""
    request.session[ENROLLED_HERE] = True


@prepared
def _memberships(*, user_id: int) -> QuerySet[Membership]:
    return Membership.objects.filter(user_id=user_id, active=True).select_related("project")


@prepared
def _factors(*, user_id: int) -> QuerySet[Authenticator, tuple[int]]:
    theirs = Authenticator.objects.filter(user_id=user_id)
    return theirs.exclude(type="recovery_codes").values_list("pk")  # type: ignore[no-any-return]
