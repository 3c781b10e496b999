"""`{% table "Name" "Cases"|numeric "Actions"|unseen %}`, the rows, and `{% endtable %}`."""

from django import template
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

register = template.Library()


class Heading(SafeString):
    """A whole cell, where a plain string is only its text."""


@register.simple_block_tag
def table(content: SafeString, *columns: str) -> SafeString:
    cells = (each if isinstance(each, Heading) else _cell("<th>{}</th>", each) for each in columns)
    return format_html(
        '<div class="table"><table><thead><tr>{}</tr></thead><tbody>{}</tbody></table></div>',
        format_html_join("", "{}", zip(cells)),
        content,
    )


@register.filter
def numeric(column: str) -> Heading:
    return _cell('<th class="number">{}</th>', column)


@register.filter
def unseen(column: str) -> Heading:
    """Only a screen reader gives its name."""
    return _cell('<th><span class="unseen">{}</span></th>', column)


def _cell(markup: str, text: str) -> Heading:
    return Heading(format_html(markup, text))
