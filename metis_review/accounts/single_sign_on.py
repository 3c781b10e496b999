"""The firm's OpenID Connect provider says who someone is. Only an invitation lets them in."""

import re
from itertools import count
from typing import Any

from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialLogin
from django.http import HttpRequest
from django.urls import Resolver404, resolve, reverse

from metis_review.accounts import invitations
from metis_review.accounts.adapter import SINGLE_SIGN_ON_FAILED, refusal
from metis_review.accounts.events import log_event
from metis_review.accounts.models import Invitation, User
from metis_review.errors import BadInputError
from metis_review.ledger.recording import action

NOT_INVITED = (
    "Your firm knows you, but nobody has invited you here. Open the link in your invitation, or "
    "ask a project's admin for one. If you have a password here, sign in with it and link "
    "your account under Security."
)


class InvitedOnly(DefaultSocialAccountAdapter):  # type: ignore[misc]
    def is_open_for_signup(self, request: HttpRequest, sociallogin: SocialLogin) -> bool:
        return False

    def pre_social_login(self, request: HttpRequest, sociallogin: SocialLogin) -> None:
        """An e-mail address never finds an account: anyone may claim one at some providers."""
        if sociallogin.is_existing or sociallogin.state.get("process") == "connect":
            return
        try:
            invitation = _invitation_at(sociallogin.state.get("next", ""))
            _join(request, invitation, sociallogin)
        except BadInputError as error:
            log_event("single sign-on refused", None)
            raise ImmediateHttpResponse(refusal(request, str(error))) from None
        sociallogin.state["next"] = reverse("home", args=[invitation.project.slug])

    def on_authentication_error(self, request: HttpRequest, *args: Any, **kwargs: Any) -> None:
        log_event("single sign-on failed", None)
        raise ImmediateHttpResponse(refusal(request, SINGLE_SIGN_ON_FAILED))

    def get_connect_redirect_url(self, request: HttpRequest, socialaccount: Any) -> str:
        return reverse("mfa_index")


def _invitation_at(path: str) -> Invitation:
    try:
        page = resolve(path)
    except Resolver404:
        raise BadInputError(NOT_INVITED) from None
    if page.url_name != "join":
        raise BadInputError(NOT_INVITED)
    if invitation := invitations.invitation_for(page.kwargs["token"]):
        return invitation
    raise BadInputError(invitations.NO_LONGER_VALID)


@action
def _join(request: HttpRequest, invitation: Invitation, login: SocialLogin) -> None:
    claimed = login.user
    name = _free_name(claimed.username or claimed.email or invitation.invitee)
    login.user = User(username=name, email=claimed.email.lower())
    invitations.accept(invitation, login.user)
    login.save(request, connect=True)


def _free_name(wanted: str) -> str:
    stem = re.sub(r"[^\w.+-]+", ".", wanted.partition("@")[0])[:100].strip(".") or "member"
    names = (stem if number == 1 else f"{stem}{number}" for number in count(1))
    return next(name for name in names if not User.objects.filter(username__iexact=name).exists())
