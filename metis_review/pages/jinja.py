"""Jinja draws the review desk, as it is quicker than Django. Other pages borrow its parts."""

from typing import Any

import jinja2
from django import template
from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe
from django.utils.text import capfirst

from metis_review.pages import tags

ENGINE = "jinja2"

register = template.Library()


def environment(**options: Any) -> jinja2.Environment:
    # As in Django's own templates, whatever is missing is empty.
    jinja = jinja2.Environment(**options | {"undefined": jinja2.ChainableUndefined})
    jinja.globals["link"] = jinja2.pass_context(tags.link)
    jinja.filters.update(words=tags.words, capfirst=capfirst)
    return jinja


@register.simple_tag(takes_context=True, name="jinja")
def include(context: template.Context, name: str, **values: Any) -> SafeString:
    """Like `include`, for a template in Jinja."""
    everything: dict[Any, Any] = context.flatten()
    return mark_safe(render_to_string(name, everything | values, using=ENGINE))
