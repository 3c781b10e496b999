"""What every signed-in request must meet, and what the sign-in screens may offer."""

from typing import Any

from django.conf import settings
from django.contrib.auth import logout
from django.http import HttpRequest, HttpResponseBase
from django.urls import reverse

from metis_review.accounts import second_factor
from metis_review.accounts.adapter import uses_single_sign_on
from metis_review.accounts.mail import is_set_up
from metis_review.accounts.models import User
from metis_review.accounts.sessions import SessionStore
from metis_review.pages.gate import go_to, is_htmx, sign_in_first
from metis_review.pages.perimeter import Respond

OWN_ACCOUNT = "/accounts/"


def idle_timeout(respond: Respond) -> Respond:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = respond(request)
        # A page that polls for progress does not show that anyone is at the desk.
        if not (request.method == "GET" and is_htmx(request)) and response.status_code < 500:
            assert isinstance(request.session, SessionStore)
            request.session.note_activity()
        return response

    return middleware


def second_factor_where_required(respond: Respond) -> Respond:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        user = request.user
        if not second_factor.is_enforced() or not isinstance(user, User):
            return respond(request)
        if second_factor.count(user):
            if second_factor.was_shown(request):
                return respond(request)
            # This session is older than the factor.
            logout(request)
            return sign_in_first(request)
        if second_factor.is_required(user) and not request.path.startswith(OWN_ACCOUNT):
            return go_to(request, reverse("mfa_index"))
        return respond(request)

    return middleware


def password_advice() -> str:
    names = ", nor made of your name or your firm's" if settings.BEYOND_LOOPBACK else ""
    return f"At least {settings.SHORTEST_PASSWORD} characters, and not a common one{names}."


class Offers:
    """In templates: `sign_in.provider`. Nothing is looked up until a template asks."""

    def __init__(self, request: HttpRequest) -> None:
        self.request = request

    def provider(self) -> dict[str, str] | None:
        if not settings.OIDC_ISSUER:
            return None
        url = reverse("openid_connect_login", args=[settings.OIDC_PROVIDER])
        return {"name": settings.OIDC_NAME, "url": url}

    def passkeys(self) -> bool:
        """Browsers bind a passkey to a name, and refuse an IP address."""
        host = self.request.get_host()
        return not host.startswith("[") and not host.partition(":")[0].replace(".", "").isdigit()

    def has_accounts(self) -> bool:
        return User.objects.exists()

    def mails(self) -> bool:
        return is_set_up()

    def password_advice(self) -> str:
        return password_advice()

    def is_linked(self) -> bool:
        return isinstance(user := self.request.user, User) and uses_single_sign_on(user)

    def needs_second_factor(self) -> bool:
        return isinstance(user := self.request.user, User) and second_factor.is_required(user)


def context(request: HttpRequest) -> dict[str, Any]:
    return {"sign_in": Offers(request)}
