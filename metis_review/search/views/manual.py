from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_GET

from metis_review.pages import manual
from metis_review.search.forms import SearchForm

MOST_SHOWN = 30


class ManualSearch(SearchForm):
    facet_names = ()


@login_required
@require_GET
def search(request: HttpRequest) -> HttpResponse:
    """Sections whose heading matches come first, and then the guides before the reference."""
    wanted, _, _ = ManualSearch(request.GET).criteria()
    found = [each for each in manual.sections() if wanted.is_in(f"{each.heading} {each.text}")]
    found.sort(key=lambda each: (not wanted.is_in(each.heading), each.topic not in manual.GUIDES))
    hits = [(each, wanted.snippet(each.text)) for each in found[:MOST_SHOWN]]
    context = {"title": "Search the manual", "hits": hits, "lists": manual.lists()}
    return render(request, "search/manual.html", context)
