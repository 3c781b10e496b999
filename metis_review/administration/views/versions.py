from collections.abc import Callable, Iterable

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from metis_review.accounts.actor import Actor, V
from metis_review.administration.matrix import Difference
from metis_review.pages.forms import VersionFilters, filters
from metis_review.pages.paging import paged


def history_page(
    request: HttpRequest,
    actor: Actor,
    kind: type[V],
    title: str,
    in_words: Callable[[V], Iterable[str]],
) -> HttpResponse:
    """Each version, with how it differs from the one before."""
    form = VersionFilters(request.GET)
    versions = kind._default_manager.filter(project=actor.project)
    found = versions.filter(reason__icontains=filters(form).get("q", ""))
    page = paged(request, found.select_related("author").order_by("-number"))
    earlier = versions.filter(number__in=[version.number - 1 for version in page])
    before = {version.number + 1: in_words(version) for version in earlier}
    rows = [(v, Difference.between(before.get(v.number, ()), in_words(v))) for v in page]
    context = {"title": title, "form": form, "page": page, "rows": rows}
    return render(request, "administration/versions.html", context)
