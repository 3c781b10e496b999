from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.functional import lazy
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_http_methods
from django_htmx.http import HttpResponseClientRedirect

from metis_review.accounts.access import access_project
from metis_review.accounts.actor import Actor
from metis_review.errors import BadInputError, NotAllowedError
from metis_review.rules.authority import Action

View = Callable[..., HttpResponseBase]


def page(*any_of: Action, methods: tuple[str, ...] = ("GET",)) -> Callable[[View], View]:
    """A view inside a project, called as `view(request, actor, ...)`.

    It opens to members who may do any of the actions; with none named, to every member.
    """

    def decorate(view: View) -> View:
        @wraps(view)
        def gated(request: HttpRequest, project: str, **kwargs: Any) -> HttpResponseBase:
            if request.user.pk is None:
                return sign_in_first(request)
            actor = request.actor = access_project(request.user.pk, project)  # type: ignore[attr-defined]
            try:
                if any_of and actor.actions.isdisjoint(any_of):
                    actor.require(any_of[0])
                return view(request, actor, **kwargs)
            except NotAllowedError as error:
                return render(request, "403.html", {"reason": error}, status=403)
            except BadInputError as error:
                if request.method == "POST":
                    messages.error(request, str(error))
                    return go_back(request, actor)
                return render(request, "400.html", {"reason": error}, status=400)

        gated.open_to, gated.methods = any_of, methods  # type: ignore[attr-defined]
        return require_http_methods(list(methods))(gated)

    return decorate


def url_for(actor: Actor, name: str, *args: object, **query: Any) -> str:
    return reverse(name, args=[actor.project.slug, *args], query=query)


# For an address that may never be shown: the first lookup loads every view.
url_when_shown = lazy(url_for, str)


def go_to(request: HttpRequest, url: str) -> HttpResponse:
    return HttpResponseClientRedirect(url) if is_htmx(request) else redirect(url)


def go_back(request: HttpRequest, actor: Actor) -> HttpResponse:
    came_from = request.headers.get("Referer", "")
    ours = url_has_allowed_host_and_scheme(came_from, {request.get_host()})
    return go_to(request, came_from if ours else url_for(actor, "home"))


def is_htmx(request: HttpRequest) -> bool:
    return bool(getattr(request, "htmx", False))


def sign_in_first(request: HttpRequest) -> HttpResponse:
    if is_htmx(request):
        response = HttpResponse(status=401)
        response["HX-Refresh"] = "true"
        return response
    return redirect_to_login(request.get_full_path())
