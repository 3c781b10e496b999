"""Pages that lie outside any project: accepting an invitation, and one's own address."""

from allauth.account.adapter import get_adapter
from allauth.account.decorators import reauthentication_required
from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.forms import UsernameField
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from metis_review.accounts import invitations
from metis_review.accounts.actions import set_own_email
from metis_review.accounts.models import User
from metis_review.pages.forms import Form, errors_on
from metis_review.pages.signing_in import password_advice


def _address() -> forms.EmailField:
    return forms.EmailField(
        label="Your e-mail address",
        required=False,
        max_length=254,
        help_text="Optional. Password resets go there, so it must be one that only you read.",
    )


def _new_password(label: str, help_text: str = "") -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": "new-password"})
    return forms.CharField(label=label, strip=False, widget=widget, help_text=help_text)


class NewAccountForm(Form):
    username = UsernameField(
        label="Choose a username", max_length=150, help_text="Letters, digits and . - _ @ +"
    )
    email = _address()
    password = _new_password("Choose a password", password_advice())
    again = _new_password("The password again")

    def clean(self) -> None:
        if self.cleaned_data.get("password") != self.cleaned_data.get("again"):
            self.add_error("again", "The two passwords differ.")


class EmailForm(Form):
    email = _address()
    wants_digest = forms.BooleanField(
        label="Send me a daily digest when work is waiting",
        required=False,
        help_text="It holds counts, due dates and links, and nothing from a record.",
    )


@never_cache
@require_http_methods(["GET", "POST"])
def join(request: HttpRequest, token: str) -> HttpResponse:
    invitation = invitations.invitation_for(token)
    if invitation is None:
        context = {"reason": invitations.NO_LONGER_VALID}
        return render(request, "administration/no_invitation.html", context, status=404)
    sent = request.POST if request.method == "POST" else None
    signed_in = request.user if isinstance(request.user, User) else None
    form = Form(sent) if signed_in else NewAccountForm(sent, initial={"email": invitation.email})
    if form.is_valid():
        given = form.cleaned_data
        user = signed_in or User(username=given["username"], email=given["email"].lower())
        with errors_on(form):
            invitations.accept(invitation, user, given.get("password"))
            if not signed_in:
                get_adapter().login(request, user)
            return redirect("home", invitation.project.slug)
    return render(request, "administration/join.html", {"invitation": invitation, "form": form})


@never_cache
@login_required
@require_http_methods(["GET", "POST"])
@reauthentication_required(allow_get=True)  # type: ignore[untyped-decorator]
def email(request: HttpRequest) -> HttpResponse:
    user = request.user
    assert isinstance(user, User)
    now = {"email": user.email, "wants_digest": user.wants_digest}
    form = EmailForm(request.POST if request.method == "POST" else None, initial=now)
    if form.is_valid():
        given = form.cleaned_data
        set_own_email(user, given["email"].lower(), wants_digest=given["wants_digest"])
        messages.success(request, "Saved.")
        return redirect("account_email")
    return render(request, "account/email.html", {"form": form})
