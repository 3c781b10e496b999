"""Everything that one person can reach by following links from a project's home page."""

import html
import re

LINK = re.compile(r'(?:href|hx-get|src)="([^"#]+)')
MOST_PAGES = 400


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
        for link in map(html.unescape, LINK.findall(pages[url])):
            target = url.partition("?")[0] + link if link.startswith("?") else link
            if target.startswith(home):
                queue.append(target)
    return pages
