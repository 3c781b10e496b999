"""Reads JSON Lines, and JSON files that hold a list."""

import codecs
import json
import re
from collections import Counter
from pathlib import Path
from typing import Any, TextIO

from metis_review.errors import BadInputError
from metis_review.formats import limits
from metis_review.formats.lines import Entries, Rejection
from metis_review.formats.problems import quoted
from metis_review.formats.storable import TOO_DEEP

# A list, an indented object, or an object that begins with a list of objects to import.
ONE_VALUE = re.compile(r'\[|\{\s*\n|\{\s*"(records|outputs|ratings|labels|data)"\s*:\s*\[\s*\{')


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    values = dict(pairs)
    if len(values) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise BadInputError(f"the key {quoted(key)} is given twice; keep one")
    return values


DECODER = json.JSONDecoder(object_pairs_hook=_without_repeats)
# Python's own "surrogateescape" gives up on broken UTF-16.
codecs.register_error("as_surrogate", lambda error: ("\udc80", error.end))  # type: ignore[attr-defined]


def parse_json(text: str) -> Any:
    try:
        return DECODER.decode(text)
    except json.JSONDecodeError as error:
        line = f"line {error.lineno}, " if error.lineno > 1 else ""
        cause = f"{error.msg.removesuffix(' at').lower()} at {line}column {error.colno}"
        raise BadInputError(f"it is not valid JSON ({cause}); correct it there") from None
    except RecursionError:
        raise BadInputError(f"it {TOO_DEEP}") from None
    except ValueError:
        raise BadInputError("it holds a number with too many digits; put it in quotes") from None


def open_text(path: Path) -> TextIO:
    from bs4.dammit import EncodingDetector

    with path.open("rb") as file:
        _, encoding = EncodingDetector.strip_byte_order_mark(file.read(4))
    # What cannot be decoded becomes a lone surrogate, which rejects its line and no other.
    return path.open(encoding=encoding or "utf-8", errors="as_surrogate")


def opening_of(path: Path) -> str:
    with open_text(path) as file:
        return file.read(4096).lstrip("\ufeff \t\n")


def read_json(path: Path, name: str) -> Entries:
    if ONE_VALUE.match(opening_of(path)):
        return _read_list(path, name)
    return _read_each_line(path, name)


def count_json(path: Path) -> int:
    """About how many entries there are. JSON Lines is not parsed for this."""
    if ONE_VALUE.match(opening_of(path)):
        return sum(1 for _ in _read_list(path, ""))
    with path.open("rb") as file:
        ends = sum(block.count(b"\n") for block in iter(lambda: file.read(limits.MB), b""))
        file.seek(max(0, file.tell() - 2))
        return ends + (b"\n" not in file.read())


def _read_list(path: Path, name: str) -> Entries:
    limits.check_size(path.stat().st_size, remedy="save it as JSON Lines, one object a line")
    with open_text(path) as file:
        value = parse_json(file.read().lstrip("\ufeff"))
    if isinstance(value, dict):
        wraps_a_list = [type(part) for part in value.values()] == [list]
        value = value.popitem()[1] if wraps_a_list else [value]
    for number, item in enumerate(value, 1):
        yield f"{name}, item {number}", item


def _read_each_line(path: Path, name: str) -> Entries:
    with open_text(path) as file:
        lines = iter(lambda: file.readline(limits.LINE_CHARACTERS + 1), "")
        for number, line in enumerate(lines, 1):
            where = f"{name}, line {number}"
            if len(line) > limits.LINE_CHARACTERS:
                limit = f"{limits.LINE_CHARACTERS:,} characters"
                yield Rejection(where, f"it is longer than the limit of {limit}; split it")
                return
            if line := line.lstrip("\ufeff").rstrip():
                try:
                    yield where, parse_json(line)
                except BadInputError as error:
                    yield Rejection(where, str(error))
