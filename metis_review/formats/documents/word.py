"""The text of a Word document, with tracked changes accepted."""

import io
from collections.abc import Iterator
from typing import Any

import docx
from docx.opc.exceptions import OpcError
from docx.oxml.ns import qn
from docx.oxml.parser import parse_xml
from lxml import etree

from metis_review.errors import BadInputError
from metis_review.formats import limits
from metis_review.formats.archives import open_zip
from metis_review.formats.documents.numbering import Numbering

FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
UNSEEN = {FALLBACK, *map(qn, ("w:del", "w:moveFrom", "w:pPr", "w:rPr"))}
SIGNS = {qn("w:tab"): "\t", qn("w:br"): "\n", qn("w:cr"): "\n", qn("w:noBreakHyphen"): "-"}
NOTE_MARKS = {qn("w:footnoteReference"): "footnotes", qn("w:endnoteReference"): "endnotes"}
TEXT, PARAGRAPH, TABLE, ROW, CELL = map(qn, ("w:t", "w:p", "w:tbl", "w:tr", "w:tc"))


def read_word(content: bytes) -> str:
    with open_zip(io.BytesIO(content), limits.FILE_BYTES):
        try:
            return _Document(docx.Document(io.BytesIO(content))).text()
        except (OpcError, AttributeError, KeyError, ValueError, etree.XMLSyntaxError):
            raise BadInputError("it is damaged, or no Word file; save it again as .docx") from None


class _Document:
    """The library's own text leaves out insertions, text boxes, notes and clause numbers."""

    def __init__(self, document: Any) -> None:
        self.body = document.element.body
        self.parts: dict[str, list[Any]] = {}
        for link in document.part.rels.values():
            kind = link.reltype.rpartition("/")[2]
            if kind in ("header", "footer", "numbering", *NOTE_MARKS.values()):
                self.parts.setdefault(kind, []).append(parse_xml(link.target_part.blob))
        self.numbering = Numbering(self.parts.get("numbering", []), document.styles.element)
        self.cited: list[tuple[str, str]] = []

    def text(self) -> str:
        blocks = [*self._margin("header"), self._aligned(self.body)]
        notes = {
            (kind, note.get(qn("w:id"))): note
            for kind in NOTE_MARKS.values()
            for part in self.parts.get(kind, [])
            for note in part
        }
        for number, key in enumerate(list(self.cited), 1):
            if key in notes:
                blocks.append(f"[{number}] {self._text(notes[key])}")
        return "\n\n".join(filter(None, [*blocks, *self._margin("footer")]))

    def _margin(self, kind: str) -> list[str]:
        return list(dict.fromkeys(map(self._text, self.parts.get(kind, []))))

    def _text(self, element: Any) -> str:
        return "".join(self._pieces(element)).strip()

    def _aligned(self, element: Any) -> str:
        """An empty first cell keeps its tab, or the rest would stand under the wrong headings."""
        return "".join(self._pieces(element)).rstrip().lstrip("\n")

    def _pieces(self, parent: Any) -> Iterator[str]:
        for element in parent:
            tag = element.tag
            if tag == TEXT:
                yield element.text or ""
            elif tag in SIGNS:
                yield SIGNS[tag]
            elif tag in NOTE_MARKS:
                self.cited.append((NOTE_MARKS[tag], element.get(qn("w:id"))))
                yield f"[{len(self.cited)}]"
            elif tag == PARAGRAPH:
                number = self.numbering.next_for(element)
                if text := self._text(element):
                    yield f"{number} {text}\n\n".lstrip()
            elif tag == CELL:
                yield self._text(element).replace("\n\n", "\n") + "\t"
            elif tag in (ROW, TABLE):
                yield self._aligned(element) + ("\n" if tag == ROW else "\n\n")
            elif tag == qn("w:txbxContent"):
                yield f"\n{self._text(element)}\n"
            elif tag not in UNSEEN:
                yield from self._pieces(element)
