"""The text of a web page, as a browser would show it."""

import re
from collections.abc import Mapping

from bs4.dammit import EncodingDetector
from lxml import etree

from metis_review.formats.decoding import decode

UNSEEN = {"script", "style", "title", "template", "svg"}
BLOCKS = {
    *("p", "h1", "h2", "h3", "h4", "h5", "h6", "blockquote", "pre", "table", "ul", "ol", "dl"),
    *("hr", "section", "article", "header", "footer", "aside", "nav", "main", "figure", "form"),
}
LINES = {"div", "li", "tr", "dt", "dd", "caption", "center", "address", "summary", "option"}
CELLS = {"td", "th"}
SPACES = re.compile(r"[ \t\r\n\f]+")


def read_html(content: bytes) -> str:
    declared = EncodingDetector.find_declared_encoding(content, is_html=True)
    return text_of_html(decode(content, declared))


def text_of_html(markup: str) -> str:
    page = _Page()
    parser = etree.HTMLParser(target=page, huge_tree=True)  # type: ignore[arg-type]
    parser.feed(markup or " ")
    parser.close()
    return "".join(page.parts).rstrip().lstrip("\n ")


class _Page:
    """Takes the parser's events, so that no tree is built and depth costs nothing."""

    def __init__(self) -> None:
        self.parts: list[str] = []
        self.gap = ""  # the white space that is owed before the next text
        self.unseen = self.preformatted = 0
        self.lists: list[int | None] = []  # the next number of each open list
        self.number = ""
        self.cell_began = 0  # at this many parts
        self.empty_cells = 0  # each keeps its tab, or the rest would stand under the wrong headings

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self._edge(tag, +1)
        if tag == "br":
            self.gap = "\n\n" if "\n" in self.gap else "\n"
        elif tag in CELLS:
            self.cell_began = len(self.parts)
        elif tag in ("ol", "ul"):
            first = attributes.get("start", "")[:9]
            self.lists.append(None if tag == "ul" else int(first) if first.isdecimal() else 1)
        elif tag == "li" and self.lists and (number := self.lists[-1]) is not None:
            self.number, self.lists[-1] = f"{number}. ", number + 1

    def end(self, tag: str) -> None:
        self._edge(tag, -1)
        if tag in ("ol", "ul") and self.lists:
            self.lists.pop()
        elif tag in CELLS:
            self.empty_cells += self.cell_began == len(self.parts)
        elif tag in ("tr", "table"):
            self.empty_cells = 0

    def data(self, text: str) -> None:
        if self.unseen:
            return
        spaced = text if self.preformatted else SPACES.sub(" ", text)
        words = spaced if self.preformatted else spaced.strip(" ")
        if not self.preformatted and spaced.startswith(" "):
            self._owe(" ")
        if words:
            self.parts += [self.gap, "\t" * self.empty_cells, self.number, words]
            self.empty_cells = 0
            self.gap, self.number = "" if spaced.endswith(words) else " ", ""

    def close(self) -> None:
        """The parser requires this."""

    def _edge(self, tag: str, step: int) -> None:
        self.unseen += step * (tag in UNSEEN)
        self.preformatted += step * (tag == "pre")
        if tag in BLOCKS or tag in LINES:
            self._owe("\n\n" if tag in BLOCKS else "\n")
        elif tag in CELLS:
            self._owe("\t")

    def _owe(self, gap: str) -> None:
        self.gap = max(self.gap, gap, key=["", " ", "\t", "\n", "\n\n"].index)
