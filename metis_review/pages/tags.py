"""Template tags and filters that every template has."""

from collections.abc import Iterable
from datetime import timedelta
from html import escape
from math import ceil
from typing import Any

from django import template
from django.template import Context
from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe
from django.utils.text import get_text_list

from metis_review.pages.gate import url_for
from metis_review.pages.manual import GUIDE_FOR
from metis_review.rules.authority import Role

register = template.Library()


@register.simple_tag(takes_context=True)
def link(context: Context, name: str, *args: object, **query: Any) -> str:
    """Like `url`, inside the current project. Keyword arguments become the query string."""
    return url_for(context["actor"], name, *args, **query)


@register.filter
def words(identifier: object) -> str:
    return str(identifier).replace("_", " ")


@register.filter
def minutes(total: float) -> str:
    hours, rest = divmod(round(total), 60)
    if not hours:
        return f"{rest} min"
    return f"{hours:,} h {rest} min" if rest else f"{hours:,} h"


@register.filter
def span(time: timedelta | None) -> str:
    if time is None:
        return ""
    days = time / timedelta(days=1)
    return f"{days:,.0f} days" if days >= 2 else minutes(ceil(time / timedelta(minutes=1)))


@register.filter
def percent(share: float | None, places: int = 0) -> str:
    return "–" if share is None else f"{share:.{places}%}"


@register.filter
def points(change: float) -> str:
    """A difference between two shares, in percentage points."""
    return f"{change * 100:+.1f}".replace("-", "−")


@register.filter
def dollars(amount: float | None) -> str:
    if amount is None:
        return "–"
    return f"${amount:.4f}".removesuffix("00") if 0 < amount < 0.1 else f"${amount:,.2f}"


@register.filter
def in_100(share: float) -> str:
    """A share as so many in 100, without a needless decimal."""
    return f"{round(share * 100, 1 if abs(share) >= 0.001 else 2) + 0:g}"


@register.filter
def lookup(mapping: dict[Any, Any], key: object) -> Any:
    return mapping.get(key, key)


@register.filter
def marked(pieces: Iterable[tuple[str, bool]]) -> SafeString:
    """Pieces of text as HTML, with those highlighted that say so."""
    tagged = (f"<mark>{escape(text)}</mark>" if hit else escape(text) for text, hit in pieces)
    return mark_safe("".join(tagged))


@register.filter
def guide(role: Role) -> str:
    return reverse("manual_topic", args=[GUIDE_FOR[role]])


@register.filter
def in_a_sentence(names: Iterable[str]) -> str:
    return get_text_list(list(names), "and")


@register.filter
def listed(names: Iterable[str]) -> str:
    return ", ".join(sorted(names)) or "None"
