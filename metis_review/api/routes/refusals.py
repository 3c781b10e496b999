"""Every refusal is JSON with an `error` that names the cause."""

import math
from collections.abc import Callable
from typing import Any

from django.core.exceptions import SuspiciousOperation
from django.http import Http404, HttpRequest, HttpResponse
from django.http.multipartparser import MultiPartParserError
from ninja.errors import AuthenticationError, HttpError, Throttled, ValidationError

from metis_review.api import limits
from metis_review.api.access import BadTokenError
from metis_review.api.views.gateway import problem
from metis_review.errors import BadInputError, NotAllowedError
from metis_review.formats.problems import MOST_PROBLEMS, describe_one
from metis_review.records.importing import ImportRefusedError

NO_TOKEN = "Send a token in the header “Authorization: Bearer …”. Make one under API tokens."


def nobody(request: HttpRequest, error: Any) -> HttpResponse:
    response = problem(401, str(error) if isinstance(error, BadTokenError) else NO_TOKEN)
    response["WWW-Authenticate"] = "Bearer"
    return response


def not_allowed(request: HttpRequest, error: Any) -> HttpResponse:
    return problem(403, str(error))


def not_found(request: HttpRequest, error: Any) -> HttpResponse:
    return problem(404, "This project has nothing with that id that you may see.")


def too_often(request: HttpRequest, error: Any) -> HttpResponse:
    seconds = math.ceil(error.wait or 1)
    limit = f"A token may make {limits.CALLS_A_MINUTE} calls a minute."
    response = problem(429, f"{limit} Try again in {seconds} s.")
    response["Retry-After"] = seconds
    return response


def bad_input(request: HttpRequest, error: Any) -> HttpResponse:
    details = error.report.as_json() if isinstance(error, ImportRefusedError) else {}
    return problem(400, str(error), **details)


def unreadable(request: HttpRequest, error: Any) -> HttpResponse:
    return problem(400, f"The request cannot be read: {error.__cause__ or error}")


def invalid(request: HttpRequest, error: Any) -> HttpResponse:
    return problem(400, ". ".join(map(describe_one, error.errors[:MOST_PROBLEMS])))


HANDLERS: dict[type[Exception], Callable[[HttpRequest, Any], HttpResponse]] = {
    AuthenticationError: nobody,
    BadTokenError: nobody,
    NotAllowedError: not_allowed,
    Http404: not_found,
    Throttled: too_often,
    BadInputError: bad_input,
    HttpError: unreadable,
    MultiPartParserError: unreadable,
    SuspiciousOperation: unreadable,
    ValidationError: invalid,
}
