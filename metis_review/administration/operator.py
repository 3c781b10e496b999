"""What only whoever runs the machine may do to an account, since it serves every project."""

from allauth.mfa.models import Authenticator
from allauth.socialaccount.models import SocialAccount
from allauth.usersessions.models import UserSession

from metis_review.accounts.actions import store_account
from metis_review.accounts.actor import Actor
from metis_review.accounts.models import User
from metis_review.accounts.own_sessions import end_sessions
from metis_review.administration import membership
from metis_review.errors import BadInputError
from metis_review.ledger.recording import action, record


def account_named(name: str) -> User:
    if user := User.objects.filter(username__iexact=name).first():
        return user
    raise BadInputError(f"There is no account “{name}”. A project's People page lists the names.")


def sign_out(user: User | None) -> int:
    """With nobody named, everyone."""
    sessions = UserSession.objects.all()
    return end_sessions(sessions.filter(user=user) if user else sessions)


@action
def deactivate(user: User) -> None:
    """Their sessions and tokens stop at the next request. `metis user add` lets them back."""
    user.is_active = False
    user.save(update_fields=["is_active"])
    sign_out(user)  # or letting them back would revive a stolen session
    for member in user.memberships.filter(active=True).select_related("project"):
        membership.deactivate(Actor.operator(member.project), member)


@action
def reset_sign_in(user: User, password: str) -> None:
    """For someone who has lost their second factor. The new password ends their sessions."""
    store_account(user, password)
    Authenticator.objects.filter(user=user).delete()
    SocialAccount.objects.filter(user=user).delete()
    for member in user.memberships.select_related("project"):
        record(Actor.operator(member.project), "user.changed", user)
