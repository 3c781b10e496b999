"""Everything that one person can reach by following links from a project's home page."""

import html
import re
from collections import Counter, deque

from django.urls import resolve

LINK = re.compile(r'(?:href|hx-get|src)="([^"#]+)')
MOST_PAGES = 400
TRIED_OF_EACH_ROUTE = 2


def crawl(firm, name, *also):
    """The body of each address. `also` are addresses to try though no link leads to them."""
    client, home = firm.client(name), firm.url("home")
    pages, queue = {}, [home, *also]
    while queue:
        url = queue.pop()
        if url in pages:
            continue
        response = client.get(url, follow=True)
        assert response.status_code < 400 or url in also, f"{url} gave {response.status_code}"
        pages[url] = response.getvalue().decode(errors="replace")
        assert len(pages) < MOST_PAGES
        queue += (link for link in _links(url, pages[url]) if link.startswith(home))
    return pages


def screens_by_route(page, home):
    """One address of each whole page that a signed-in browser can reach, however many there are."""
    screens, seen, tried, queue = {}, set(), Counter(), deque([home])
    while queue:
        url = queue.popleft()
        route = resolve(url.partition("?")[0]).route
        if url in seen or tried[route] == TRIED_OF_EACH_ROUTE:
            continue
        seen.add(url)
        tried[route] += 1
        response = page.request.get(url)
        assert response.ok, f"{url} gave {response.status}"
        if "html" in response.headers["content-type"]:
            if "<html" in response.text() and "content-disposition" not in response.headers:
                screens.setdefault(route, url)
            queue += (x for x in _links(url, response.text()) if not x.startswith("/static/"))
    return screens


def _links(url, body):
    links = map(html.unescape, LINK.findall(body))
    whole = (url.partition("?")[0] + link if link.startswith("?") else link for link in links)
    return [link for link in whole if link.startswith("/")]
