"""Joining a project. The invitee alone chooses their account, its password and its address."""

import secrets
from collections.abc import Collection
from datetime import timedelta

from django.utils import timezone

from metis_review.accounts.actions import check_roles, save_account, set_roles
from metis_review.accounts.actor import Actor
from metis_review.accounts.models import Invitation, Membership, User
from metis_review.database import locks
from metis_review.errors import BadInputError
from metis_review.ledger.digests import digest
from metis_review.ledger.recording import action, record
from metis_review.rules.authority import Action, Role

VALID_FOR = timedelta(days=7)
NO_LONGER_VALID = (
    "This link has been used, has expired or was revoked. Ask the project's admin for a new one."
)


@action
def invite(
    actor: Actor, invitee: str, roles: Collection[Role], email: str = ""
) -> tuple[Invitation, str]:
    """Also returns the link's token, which cannot be had again."""
    actor.require(Action.MANAGE_PEOPLE)
    check_roles(roles)
    token = secrets.token_urlsafe()
    invitation = Invitation.objects.create(
        project=actor.project,
        token_digest=digest(token),
        invitee=invitee,
        email=email,
        roles=[role.value for role in Role if role in roles],
        invited_by=actor.reviewer,
        expires_at=timezone.now() + VALID_FOR,
    )
    record(actor, "invitation.made", invitation, (), **dict.fromkeys(invitation.roles, True))
    return invitation, token


@action
def revoke(actor: Actor, invitation: Invitation) -> None:
    actor.require(Action.MANAGE_PEOPLE)
    _close(invitation)
    record(actor, "invitation.revoked", invitation)


@action
def accept(invitation: Invitation, user: User, password: str | None = None) -> Membership:
    """`user` has signed in, or else is new and comes with a password."""
    locks.take(locks.Lock.SETTINGS, invitation.project_id)
    if not is_live(invitation):
        raise BadInputError(NO_LONGER_VALID)
    _close(invitation)
    system = Actor.system(invitation.project)
    if user.pk is None:
        save_account(system, user, password)
    elif user.memberships.filter(project=invitation.project).exists():
        raise BadInputError(
            f"“{user.username}” already has a place in this project. "
            "Its admin can change that account's roles, or reactivate it."
        )
    member = set_roles(system, user, [Role(role) for role in invitation.roles])
    record(Actor.person(member), "invitation.accepted", invitation, user=user.pk)
    return member


def invitation_for(token: str) -> Invitation | None:
    found = Invitation.objects.filter(token_digest=digest(token), closed_at=None).first()
    return found if found and is_live(found) else None


def is_live(invitation: Invitation) -> bool:
    """It ends with its author's authority, so that a departing admin cannot keep a way back in."""
    inviter = Actor.person(invitation.invited_by)
    return invitation.expires_at > timezone.now() and inviter.may(Action.MANAGE_PEOPLE)


def _close(invitation: Invitation) -> None:
    still_open = Invitation.objects.filter(pk=invitation.pk, closed_at=None)
    if not still_open.update(closed_at=timezone.now()):
        raise BadInputError("That invitation has already been accepted or revoked.")
