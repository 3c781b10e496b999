"""Where signing in here differs from allauth's defaults."""

import time
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.authentication import get_authentication_records
from allauth.mfa.models import Authenticator
from allauth.socialaccount.models import SocialAccount
from allauth.usersessions.models import UserSession
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from metis_review.accounts import second_factor
from metis_review.accounts.events import log_event
from metis_review.accounts.models import User
from metis_review.work.performing import log_failure

FRESH_SECONDS = 300
NO_ENTRY = "This account cannot sign in here. Ask whoever runs this server."
SINGLE_SIGN_ON_FAILED = "Single sign-on was cancelled or did not work. Try again, or tell an admin."
USE_SINGLE_SIGN_ON = "This account signs in through your firm's single sign-on."


def uses_single_sign_on(user: User) -> bool:
    return bool(settings.OIDC_ISSUER) and SocialAccount.objects.filter(user=user).exists()


def refusal(request: HttpRequest, reason: str) -> HttpResponse:
    return render(request, "account/refused.html", {"reason": reason}, status=403)


class InvitationOnly(DefaultAccountAdapter):  # type: ignore[misc]
    error_messages = DefaultAccountAdapter.error_messages | {
        "too_many_login_attempts": "Too many attempts failed. Try again in 15 minutes.",
        "username_password_mismatch": "That username and password do not match.",
    }

    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return False

    def pre_login(self, request: HttpRequest, user: User, **how: Any) -> HttpResponse | None:
        """Once an account is linked, the firm's provider alone can let it in, or shut it out."""
        by_provider = "sociallogin" in (how["signal_kwargs"] or {})
        if user.may_enter and (by_provider or not uses_single_sign_on(user)):
            return None
        log_event("sign-in refused", user.pk)
        return refusal(request, USE_SINGLE_SIGN_ON if user.may_enter else NO_ENTRY)

    def get_login_stages(self) -> list[str]:
        """The second-factor stage loads 11 MB of code, which is spared until someone has one."""
        return list(super().get_login_stages()) if Authenticator.objects.exists() else []

    def login(self, request: HttpRequest, user: User) -> None:
        super().login(request, user)
        UserSession.objects.create_from_request(request)  # accepting an invitation sends no signal
        log_event("signed in", user.pk)

    def logout(self, request: HttpRequest) -> None:
        log_event("signed out", request.user.pk)
        super().logout(request)

    def authentication_failed(self, request: HttpRequest, **credentials: Any) -> None:
        """Not the name as typed: people type their password there."""
        named = User.objects.filter(username__iexact=credentials.get("username", "")).first()
        log_event("wrong password", named.pk if named else None)

    def is_reauthentication_required(self, *, app: str, **kwargs: Any) -> bool:
        """A fresh sign-in is enough to change how one signs in, and is all that some can give."""
        user = self.request.user
        steps = get_authentication_records(self.request, user)
        is_fresh = bool(steps) and time.time() - steps[-1]["at"] < FRESH_SECONDS
        if app in ("allauth.mfa", "allauth.socialaccount", "allauth.usersessions"):
            return not is_fresh
        if is_fresh and not super().get_reauthentication_methods(user):
            return False
        return bool(super().is_reauthentication_required(app=app, **kwargs))

    def get_reauthentication_methods(self, user: User) -> Any:
        methods = super().get_reauthentication_methods(user)
        if methods or not uses_single_sign_on(user):
            return methods
        url = reverse("openid_connect_login", args=[settings.OIDC_PROVIDER])
        return [{"id": "single_sign_on", "description": "Sign in again", "url": url}]

    def send_notification_mail(self, template_prefix: str, user: User, context: Any = None) -> None:
        """allauth calls this on every change to how someone signs in."""
        change = template_prefix.rpartition("/")[2]
        log_event(change.replace("_", " "), user.pk)
        if change in ("totp_activated", "webauthn_added"):
            second_factor.note_enrolment(self.request)
        if user.email:
            super().send_notification_mail(template_prefix, user, context, user.email)

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        """An error page would tell a stranger that the address has an account."""
        try:
            super().send_mail(template_prefix, email, context)
        except OSError as error:
            log_failure("Sending mail", error)

    def send_password_reset_mail(self, user: User, email: str, context: dict[str, Any]) -> None:
        if user.may_enter and not uses_single_sign_on(user):
            log_event("password reset sent", user.pk)
            super().send_password_reset_mail(user, email, context)

    def get_reset_password_from_key_url(self, key: str) -> str:
        account, _, secret = key.partition("-")
        path = reverse("account_reset_password_from_key", args=[account, secret])
        return str(self.request.build_absolute_uri(settings.SITE_URL + path))

    def add_message(
        self,
        request: HttpRequest,
        level: int,
        message_template: str = "",
        *args: Any,
        **kwargs: Any,
    ) -> None:
        """The page that follows already says these."""
        if not message_template.endswith(("logged_in.txt", "logged_out.txt", "generated.txt")):
            super().add_message(request, level, message_template, *args, **kwargs)
