"""One's own sessions."""

from allauth.account.decorators import reauthentication_required
from allauth.usersessions.models import UserSession
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_http_methods

from metis_review.accounts.models import User
from metis_review.accounts.own_sessions import end_sessions, sessions_of


@login_required
@require_http_methods(["GET", "POST"])
@reauthentication_required(allow_get=True, app="allauth.usersessions")  # type: ignore[untyped-decorator]
def sessions(request: HttpRequest) -> HttpResponse:
    assert isinstance(request.user, User)
    if request.method == "GET":
        return render(request, "account/sessions.html", {"sessions": sessions_of(request.user)})
    theirs = UserSession.objects.filter(user=request.user)
    others = theirs.exclude(session_key=request.session.session_key)
    wanted = request.POST.get("end")
    ended = end_sessions(each for each in others if wanted in ("others", str(each.pk)))
    messages.success(request, f"Ended {ended} session{pluralize(ended)}.")
    return redirect("account_sessions")
