from functools import cache
from typing import Any

from django.http import HttpRequest, JsonResponse
from django.urls import path
from django.views.decorators.http import require_GET

from metis_review.api.routes import (
    comparing,
    escalations,
    other_tools,
    project,
    reading,
    refusals,
    releases,
    runs,
    sending,
)
from metis_review.api.routes.bodies import Api, AsExported, StrictJson
from metis_review.api.views.gateway import ROOT

SECTIONS = (
    project.route,
    runs.route,
    comparing.route,
    escalations.route,
    releases.route,
    sending.route,
    other_tools.route,
    reading.files,
)

api = Api(
    title="Metis Review",
    version="1",
    description="A token acts for one member of one project, under their authority and walls.",
    openapi_url=None,
    docs_url=None,
    parser=StrictJson(),
    renderer=AsExported(),
)
for section in SECTIONS:
    api.add_router("", section)
for error, handler in refusals.HANDLERS.items():
    api.add_exception_handler(error, handler)


@cache
def description() -> dict[str, Any]:
    return api.get_openapi_schema(path_prefix=ROOT)


@require_GET
def openapi(request: HttpRequest) -> JsonResponse:
    """Open to anyone: it says nothing of any project."""
    return JsonResponse(description())


urlpatterns = [path("openapi.json", openapi), path("", api.urls)]
