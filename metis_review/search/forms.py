from typing import Any

from django import forms

from metis_review.pages.forms import Form, filters
from metis_review.search.keys import Facets
from metis_review.search.wanted import Wanted

LARGEST_ID = 2**63 - 1


def short_text(label: str) -> forms.CharField:
    widget = forms.TextInput({"class": "short"})
    return forms.CharField(label=label, required=False, max_length=500, widget=widget)


class SearchForm(Form):
    """`facet_names` are the inputs that the index answers, besides the words."""

    facet_names: tuple[str, ...]

    q = forms.CharField(
        label="Words",
        required=False,
        max_length=500,
        widget=forms.SearchInput({"placeholder": "Any words, or an “exact phrase”"}),
    )

    def criteria(self) -> tuple[Wanted, Facets, dict[str, Any]]:
        chosen = filters(self)
        facets = {name: [chosen[name]] for name in self.facet_names if name in chosen}
        return Wanted(chosen.get("q", "")), facets, chosen

    def start(self) -> int | None:
        """It is no input, so that a new search starts from the beginning."""
        given = self.data.get("start", "")
        return min(int(given), LARGEST_ID) if given.isdecimal() and len(given) < 20 else None
