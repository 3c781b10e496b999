"""The manual, for those who have only a browser. Its addresses are its files', so links hold."""

import re
from functools import cache
from pathlib import Path

from django.contrib.auth.decorators import login_required
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_GET

from metis_review.assets import ASSETS

DOCS = ASSETS / "docs"
GUIDES = {
    "concepts": "The words used here",
    "reviewing": "For paralegals",
    "deciding": "For attorneys",
    "developing": "For developers",
    "custody": "For custodians",
    "administering": "For admins",
    "verifying": "For auditors",
}
# Nothing here draws Mermaid. Code is escaped, so it holds no "<".
DIAGRAM = re.compile(r'<pre><code class="language-mermaid">[^<]*</code></pre>')
FOLDED = r"<details><summary>The diagram, as text</summary>\g<0></details>"


@login_required
@require_GET
def contents(request: HttpRequest) -> HttpResponse:
    return redirect("manual_topic", next(iter(GUIDES)))


@login_required
@require_GET
def topic(request: HttpRequest, topic: str) -> HttpResponse:
    html, titles = _typeset(_found(DOCS / f"{topic}.md")), _titles()
    others = {name: title for name, title in titles.items() if name not in GUIDES}
    lists = {"Guides": GUIDES, "Reference": others}
    context = {"html": html, "topic": topic, "title": titles[topic], "lists": lists}
    return render(request, "pages/manual.html", context)


@login_required
@require_GET
def picture(request: HttpRequest, topic: str) -> FileResponse:
    return FileResponse(_found(DOCS / "images" / f"{topic}.png").open("rb"))


def _found(path: Path) -> Path:
    if path not in path.parent.iterdir():
        raise Http404
    return path


@cache
def _titles() -> dict[str, str]:
    first_lines = {
        path.stem: path.read_text("utf-8").partition("\n")[0] for path in DOCS.glob("*.md")
    }
    return {name: line[2:] for name, line in sorted(first_lines.items(), key=lambda item: item[1])}


def _typeset(path: Path) -> str:
    from markdown_it import MarkdownIt
    from mdit_py_plugins.anchors import anchors_plugin

    markdown = MarkdownIt("js-default").use(anchors_plugin, max_level=3)
    return DIAGRAM.sub(FOLDED, markdown.render(path.read_text("utf-8")))
