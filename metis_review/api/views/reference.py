from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from metis_review.accounts.actor import Actor
from metis_review.api import limits
from metis_review.api.reference import sections
from metis_review.api.views.gateway import ROOT
from metis_review.formats.limits import MB
from metis_review.pages.gate import page


@page()
def reference(request: HttpRequest, actor: Actor) -> HttpResponse:
    from metis_review.api.routes.urls import description

    context = {
        "sections": sections(description()),
        "root": request.build_absolute_uri(ROOT),
        "limits": limits,
        "megabytes": settings.DATA_UPLOAD_MAX_MEMORY_SIZE // MB,
    }
    return render(request, "api/reference.html", context)
