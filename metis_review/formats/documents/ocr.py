"""Reads a picture of a page, with models that come inside the rapidocr package."""

import hashlib
from functools import cache
from typing import Any, NamedTuple

from PIL.Image import Image

LONGEST_SIDE = 1600
LEGIBLE, SURE = 0.5, 0.9
MARGIN = 0.2  # of the page's width

Box = tuple[float, float, float, float]  # left, top, right, bottom, in fractions of the page


class Phrase(NamedTuple):
    text: str
    box: Box


class _Reading(NamedTuple):
    turns: int
    phrases: list[Phrase]
    confidence: float
    is_sideways: bool


class Reader:
    """Reads a page that recurs in a document, such as a slip sheet, only once."""

    def __init__(self) -> None:
        self.seen: dict[bytes, list[list[Phrase]]] = {}

    def read(self, picture: Image) -> list[list[Phrase]]:
        digest = hashlib.sha256(picture.tobytes()).digest()
        if digest not in self.seen:
            self.seen[digest] = _read_upright(picture)
        return self.seen[digest]


def _read_upright(picture: Image) -> list[list[Phrase]]:
    """Its lines from the top. A page that was scanned sideways or upside down is turned."""
    best = _read(picture, turns=0)
    for turns in (1, 3) if best.is_sideways else (2,):
        if best.phrases and best.confidence < SURE:
            best = max(best, _read(picture, turns), key=lambda reading: reading.confidence)
    lines = _lines(_without_line_numbers(best.phrases))
    return [[Phrase(text, _turned_back(box, best.turns)) for text, box in line] for line in lines]


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    options = {"log_level": "error", "use_cls": False, "text_score": 0.0}
    return RapidOCR(params={f"Global.{name}": value for name, value in options.items()})


def _read(picture: Image, turns: int) -> _Reading:
    picture = picture.rotate(90 * turns, expand=True)
    result = _engine()(picture)
    if not getattr(result, "txts", None):
        return _Reading(turns, [], 0, is_sideways=False)
    phrases, area, level, read = [], 0.0, 0.0, 0.0
    for text, score, corners in zip(result.txts, result.scores, result.boxes, strict=True):
        (left, top), (right, bottom) = corners.min(axis=0).tolist(), corners.max(axis=0).tolist()
        size = (right - left) * (bottom - top)
        area += size
        if right - left > bottom - top:
            level, read = level + size, read + size * score
        if score >= LEGIBLE and text.strip():
            edges = zip((left, top, right, bottom), picture.size * 2, strict=True)
            left, top, right, bottom = (edge / side for edge, side in edges)
            phrases.append(Phrase(text.strip(), (left, top, right, bottom)))
    return _Reading(turns, phrases, read / area, is_sideways=level < area / 2)


def _without_line_numbers(phrases: list[Phrase]) -> list[Phrase]:
    """Pleading paper counts its lines in the margin, which would break every quotation."""
    numbers = [one for one in phrases if one.text.isdecimal() and one.box[2] < MARGIN]
    if sum(str(line) in {one.text for one in numbers} for line in range(1, 26)) < 22:
        return phrases
    return [phrase for phrase in phrases if phrase not in numbers or len(phrase.text) > 2]


def _lines(phrases: list[Phrase]) -> list[list[Phrase]]:
    lines: list[list[Phrase]] = []
    for phrase in sorted(phrases, key=_middle):
        height = phrase.box[3] - phrase.box[1]
        if lines and _middle(phrase) - _middle(lines[-1][0]) < min(height / 2, 0.01):
            lines[-1].append(phrase)
        else:
            lines.append([phrase])
    return [sorted(line, key=lambda phrase: phrase.box) for line in lines]


def _middle(phrase: Phrase) -> float:
    return (phrase.box[1] + phrase.box[3]) / 2


def _turned_back(box: Box, turns: int) -> Box:
    left, top, right, bottom = box
    for _ in range(turns):
        left, top, right, bottom = 1 - bottom, left, 1 - top, right
    return round(left, 4), round(top, 4), round(right, 4), round(bottom, 4)
