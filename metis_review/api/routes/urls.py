from functools import cache
from typing import Any

from django.http import HttpRequest, JsonResponse
from django.urls import path
from django.views.decorators.http import require_GET

from metis_review.api.routes import other_tools, project, reading, refusals, runs, sending  # noqa: F401
from metis_review.api.routes.gate import api
from metis_review.api.views.gateway import ROOT


@cache
def description() -> dict[str, Any]:
    return api.get_openapi_schema(path_prefix=ROOT)


@require_GET
def openapi(request: HttpRequest) -> JsonResponse:
    """Open to anyone: it says nothing of any project."""
    return JsonResponse(description())


urlpatterns = [path("openapi.json", openapi), path("", api.urls)]
