from types import SimpleNamespace

from django.template import Context, Template


def test_a_borrowed_part_sees_the_pages_values_and_escapes_them_once():
    rating = SimpleNamespace(verdict="not_sure", reason="<b>R&D</b>")
    page = Template('{% jinja "desk/rating.jinja" %}').render(Context({"rating": rating}))
    assert "not sure</span>" in page
    assert "&lt;b&gt;R&amp;D&lt;/b&gt;" in page
