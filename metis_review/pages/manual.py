"""The manual, for those who have only a browser. Its addresses are its files', so links hold."""

import re
from functools import cache
from html import unescape
from pathlib import Path
from typing import NamedTuple

from django.contrib.auth.decorators import login_required
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.views.decorators.http import require_GET
from more_itertools import chunked

from metis_review.assets import ASSETS
from metis_review.rules.authority import Role

DOCS = ASSETS / "docs"
GUIDE_FOR = {
    Role.PARALEGAL: "reviewing",
    Role.ATTORNEY: "deciding",
    Role.DEVELOPER: "developing",
    Role.CUSTODIAN: "custody",
    Role.ADMIN: "administering",
    Role.AUDITOR: "verifying",
}
GUIDES = {"concepts": "The words used here"} | {
    topic: f"For {role}s" for role, topic in GUIDE_FOR.items()
}
# Code is escaped, so it holds no "<".
DIAGRAM = re.compile(r'<pre><code class="language-mermaid">([^<]*)</code></pre>')
HEADING = re.compile(r'<h[1-3] id="([^"]*)">(.*?)</h[1-3]>')


class Section(NamedTuple):
    topic: str
    title: str
    anchor: str
    heading: str
    text: str


@login_required
@require_GET
def contents(request: HttpRequest) -> HttpResponse:
    return redirect("manual_topic", next(iter(GUIDES)))


@login_required
@require_GET
def topic(request: HttpRequest, topic: str) -> HttpResponse:
    html = _typeset(_found(DOCS / f"{topic}.md"))
    context = {"html": html, "topic": topic, "title": _titles()[topic], "lists": lists()}
    return render(request, "pages/manual.html", context)


@login_required
@require_GET
def picture(request: HttpRequest, topic: str) -> FileResponse:
    return FileResponse(_found(DOCS / "images" / f"{topic}.png").open("rb"))


def lists() -> dict[str, dict[str, str]]:
    others = {name: title for name, title in _titles().items() if name not in GUIDES}
    return {"Guides": GUIDES, "Reference": others}


@cache
def sections() -> list[Section]:
    return [
        Section(topic, title, anchor, _plain(heading), _plain(body))
        for topic, title in _titles().items()
        for anchor, heading, body in chunked(HEADING.split(_typeset(DOCS / f"{topic}.md"))[1:], 3)
    ]


def _plain(html: str) -> str:
    return unescape(re.sub(r"<[^>]*>", "", html))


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
    return DIAGRAM.sub(_as_table, markdown.render(path.read_text("utf-8")))


def _as_table(diagram: re.Match[str]) -> str:
    """Nothing here draws Mermaid, so a state diagram's arrows become rows."""
    source = unescape(diagram[1])
    names = dict(re.findall(r"^ *(\w+): (.+)", source, re.MULTILINE))
    arrows = re.findall(r"(\w+) --> (\w+): (.+)", source)
    steps = sorted(((names[a], names[b], why) for a, b, why in arrows), key=lambda step: step[0])
    return render_to_string("pages/_transitions.html", {"steps": steps})
