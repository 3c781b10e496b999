"""Clause numbers, which Word counts when it draws the page and does not store."""

import re
from collections.abc import Sequence
from typing import Any

from docx.oxml.ns import nsmap, qn

LEVELS = 9
LARGEST = 9_999
ROMAN = {
    **{"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40},
    **{"x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1},
}


class Numbering:
    def __init__(self, parts: Sequence[Any], styles: Any) -> None:
        self.styles = _by(styles.iter(qn("w:style")), "w:styleId")
        self.lists = _by((one for part in parts for one in part.iter(qn("w:num"))), "w:numId")
        self.schemes = _by(
            (one for part in parts for one in part.iter(qn("w:abstractNum"))), "w:abstractNumId"
        )
        self.counts: dict[str, dict[int, int]] = {}
        self.begun: set[tuple[str, int]] = set()

    def next_for(self, paragraph: Any) -> str:
        list_id = self._inherited(paragraph, "numId")
        depth = int(self._inherited(paragraph, "ilvl") or 0)
        if (level := self._level(list_id, depth)) is None:
            return ""
        # Lists of one scheme count together, unless a list says where it starts.
        counts = self.counts.setdefault(_value(self.lists[list_id], "w:abstractNumId"), {})
        restart = _value(self.lists[list_id], f"w:lvlOverride[@w:ilvl='{depth}']/w:startOverride")
        if restart and (list_id, depth) not in self.begun:
            counts[depth] = int(restart)
        else:
            counts[depth] = counts[depth] + 1 if depth in counts else _start(level)
        self.begun.add((list_id, depth))
        for deeper in range(depth + 1, LEVELS):
            counts.pop(deeper, None)

        def spell(placeholder: re.Match[str]) -> str:
            at = int(placeholder[1]) - 1
            other = self._level(list_id, at)
            is_legal = level.find("w:isLgl", nsmap) is not None
            style = "decimal" if is_legal else _value(other, "w:numFmt")
            return _spelt(min(counts.setdefault(at, _start(other)), LARGEST), style)

        if _value(level, "w:numFmt") == "bullet":
            return "•"
        return re.sub(r"%([1-9])", spell, _value(level, "w:lvlText")[:100])

    def _inherited(self, paragraph: Any, name: str) -> str:
        element, style = paragraph, _value(paragraph, "w:pPr/w:pStyle")
        for _ in range(LEVELS):
            if element is None or (value := _value(element, f"w:pPr/w:numPr/w:{name}")):
                return "" if element is None else value
            element = self.styles.get(style)
            style = _value(element, "w:basedOn")
        return ""

    def _level(self, list_id: str, depth: int) -> Any:
        if list_id not in self.lists:
            return None
        path = f".//w:lvl[@w:ilvl='{depth}']"
        own = self.lists[list_id].find(path, nsmap)
        scheme = self.schemes.get(_value(self.lists[list_id], "w:abstractNumId"))
        if style := _value(scheme, "w:numStyleLink"):
            linked = self.lists.get(_value(self.styles.get(style), "w:pPr/w:numPr/w:numId"))
            scheme = self.schemes.get(_value(linked, "w:abstractNumId"))
        return own if own is not None or scheme is None else scheme.find(path, nsmap)


def _by(elements: Any, attribute: str) -> dict[str, Any]:
    return {element.get(qn(attribute)): element for element in elements}


def _value(element: Any, path: str) -> str:
    found = None if element is None else element.find(path, nsmap)
    return "" if found is None else str(found.get(qn("w:val"), ""))


def _start(level: Any) -> int:
    return int(_value(level, "w:start") or 0)


def _spelt(number: int, style: str) -> str:
    text = ""
    if style.endswith("Letter"):
        text = chr(ord("a") + (number - 1) % 26) * ((number - 1) // 26 + 1)
    elif style.endswith("Roman"):
        for numeral, worth in ROMAN.items():
            times, number = divmod(number, worth)
            text += numeral * times
    elif style != "none":
        text = f"{number:02}" if style == "decimalZero" else str(number)
    return text.upper() if style.startswith("upper") else text
