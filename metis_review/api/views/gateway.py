"""The way in to the API. Its routes load at the first call, so that pages never pay for them."""

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase, JsonResponse
from django.urls import Resolver404, resolve
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt

from metis_review.formats.limits import MB

ROOT = "/api/v1/"
ROUTES = "metis_review.api.routes.urls"


@csrf_exempt  # a cookie opens nothing here
@never_cache
def gateway(request: HttpRequest, route: str = "") -> HttpResponseBase:
    if refusal := _unreadable(request):
        return refusal
    try:
        found = resolve(f"/{route}", ROUTES)
    except Resolver404:
        return problem(404, f"There is no such route. {ROOT}openapi.json lists them.")
    response: HttpResponseBase = found.func(request, **found.kwargs)
    if response.status_code == 405:
        allowed = response["Allow"]
        response = problem(405, f"This route takes {allowed}.")
        response["Allow"] = allowed
    return response


def problem(status: int, message: str, **details: object) -> JsonResponse:
    return JsonResponse({"error": message, **details}, status=status)


def _unreadable(request: HttpRequest) -> JsonResponse | None:
    length = request.headers.get("Content-Length", "")
    if "Transfer-Encoding" in request.headers and not length:
        return problem(411, "Send a Content-Length header: a chunked body is not read.")
    if length.isdecimal() and int(length) > (limit := settings.DATA_UPLOAD_MAX_MEMORY_SIZE):
        return problem(413, f"A request holds at most {limit // MB} MB. Send it in several.")
    return None
