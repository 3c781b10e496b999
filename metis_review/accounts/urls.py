"""Those of allauth's pages that we use. Left out are sign-up, e-mailed codes and unlinking."""

from collections.abc import Callable
from typing import Any

from django.http import HttpRequest, HttpResponseBase
from django.urls import path, re_path
from django.utils.module_loading import import_string

from metis_review.accounts import views
from metis_review.accounts.adapter import SINGLE_SIGN_ON_FAILED, refusal
from metis_review.work.performing import log_failure


def _on_first_use(name: str) -> Callable[..., HttpResponseBase]:
    """The libraries behind passkeys and single sign-on are large, and seldom needed."""

    def view(request: HttpRequest, **kwargs: Any) -> HttpResponseBase:
        try:
            response: HttpResponseBase = import_string(f"allauth.{name}")(request, **kwargs)
        except OSError as error:
            if "provider_id" not in kwargs:
                raise
            log_failure("Reaching the identity provider", error)
            return refusal(request, SINGLE_SIGN_ON_FAILED)
        return response

    return view


_PAGES = {
    "account.views": [
        ("login/", "login", "account_login"),
        ("logout/", "logout", "account_logout"),
        ("reauthenticate/", "reauthenticate", "account_reauthenticate"),
        ("password/change/", "password_change", "account_change_password"),
        ("password/reset/", "password_reset", "account_reset_password"),
        ("password/reset/sent/", "password_reset_done", "account_reset_password_done"),
        (
            "password/reset/done/",
            "password_reset_from_key_done",
            "account_reset_password_from_key_done",
        ),
    ],
    "mfa.base.views": [
        ("security/", "index", "mfa_index"),
        ("second-factor/", "authenticate", "mfa_authenticate"),
        ("reauthenticate/code/", "reauthenticate", "mfa_reauthenticate"),
    ],
    "mfa.totp.views": [
        ("app/", "activate_totp", "mfa_activate_totp"),
        ("app/remove/", "deactivate_totp", "mfa_deactivate_totp"),
    ],
    "mfa.recovery_codes.views": [
        ("recovery-codes/", "view_recovery_codes", "mfa_view_recovery_codes"),
        ("recovery-codes/new/", "generate_recovery_codes", "mfa_generate_recovery_codes"),
    ],
    "mfa.webauthn.views": [
        ("passkeys/", "list_webauthn", "mfa_list_webauthn"),
        ("passkeys/new/", "add_webauthn", "mfa_add_webauthn"),
        ("passkeys/<int:pk>/remove/", "remove_webauthn", "mfa_remove_webauthn"),
        ("login/passkey/", "login_webauthn", "mfa_login_webauthn"),
        ("reauthenticate/passkey/", "reauthenticate_webauthn", "mfa_reauthenticate_webauthn"),
    ],
    "socialaccount.providers.openid_connect.views": [
        ("oidc/<slug:provider_id>/login/", "login", "openid_connect_login"),
        ("oidc/<slug:provider_id>/login/callback/", "callback", "openid_connect_callback"),
    ],
}

urlpatterns = [
    path("sessions/", views.sessions, name="account_sessions"),
    *(
        path(route, _on_first_use(f"{module}.{view}"), name=name)
        for module, pages in _PAGES.items()
        for route, view, name in pages
    ),
    re_path(
        r"^password/reset/key/(?P<uidb36>[0-9A-Za-z]+)-(?P<key>.+)/$",
        _on_first_use("account.views.password_reset_from_key"),
        name="account_reset_password_from_key",
    ),
]
