import html
import re


def text_of_page(response):
    """What a person reads, with single spaces."""
    assert response.status_code == 200
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", response.text)).split())
