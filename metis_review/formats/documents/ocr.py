"""Reads a picture of a page, with models that come inside the rapidocr package."""

from functools import cache
from typing import Any, NamedTuple

from PIL.Image import Image

LONGEST_SIDE = 1600
SURE = 0.9
MARGIN = 0.2  # of the page's width

Box = tuple[float, float, float, float]  # left, top, right, bottom, in fractions of the page


class Phrase(NamedTuple):
    text: str
    box: Box


def read_picture(picture: Image) -> list[list[Phrase]]:
    """Its lines from the top. A page that was scanned sideways or upside down is turned."""
    readings = []
    for turns in (0, 2, 1, 3):
        phrases, confidence = _read(picture.rotate(90 * turns, expand=True))
        readings.append((confidence, -turns, phrases))
        if confidence >= SURE or (not turns and not phrases):
            break
    _, turns, phrases = max(readings)
    lines = _lines(_without_line_numbers(phrases))
    return [[Phrase(text, _turned_back(box, -turns)) for text, box in line] for line in lines]


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    options = {"log_level": "error", "use_cls": False, "text_score": 0.0}
    return RapidOCR(params={f"Global.{name}": value for name, value in options.items()})


def _read(picture: Image) -> tuple[list[Phrase], float]:
    result = _engine()(picture)
    if not getattr(result, "txts", None):
        return [], 0
    phrases, upright, area = [], 0.0, 0.0
    for text, score, corners in zip(result.txts, result.scores, result.boxes, strict=True):
        (left, top), (right, bottom) = corners.min(axis=0).tolist(), corners.max(axis=0).tolist()
        size = (right - left) * (bottom - top)
        area += size
        upright += size * score * (right - left > bottom - top)
        if score >= 0.5 and text.strip():
            edges = zip((left, top, right, bottom), picture.size * 2, strict=True)
            left, top, right, bottom = (edge / side for edge, side in edges)
            phrases.append(Phrase(text.strip(), (left, top, right, bottom)))
    return phrases, upright / area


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
