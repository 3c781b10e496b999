"""Turns a cell's text into the value that a JSON line would hold."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from decimal import Decimal
from functools import cached_property
from typing import Any

from dateutil.parser import parserinfo

from metis_review.errors import BadInputError
from metis_review.formats.json_lines import parse_json

OBJECTS = re.compile(r"\s*(\[\s*)?\{\s*[\"'}]")
TEXTS = re.compile(r'\s*\[\s*["\]]')
NUMBER = re.compile(r"(\d{0,9}[.,]?\d{1,20})\s*(%?)")
CALENDAR = parserinfo()
NUMERIC_DATE = re.compile(r"(\d\d?)[/.-] ?(\d\d?)[/.-] ?(\d{4}|\d\d)\b")


def value_of(name: str, cell: str) -> Any:
    if name == "text":
        return cell
    cell = cell.strip()
    if name in ("evidence", "retrieved", "trajectory", "metadata", "allowed"):
        if OBJECTS.match(cell):
            return parse_json(cell)
        if TEXTS.match(cell):
            with suppress(BadInputError):  # a quote may begin with a bracket too
                return parse_json(cell)
    if name == "allowed":
        return [label for label in re.split(r"[;|\n]", cell) if label.strip()]
    if name in ("probability", "seconds") and (number := NUMBER.fullmatch(cell)):
        return float(Decimal(number[1].replace(",", ".")) / (100 if number[2] else 1))
    return cell


class DateColumn:
    """Reads 03/04/2024 in the order that the column's other dates prove, if they prove one."""

    def __init__(self, cells: Callable[[], Iterable[str]]) -> None:
        self.cells = cells

    @cached_property
    def day_first(self) -> bool | None:
        dates = filter(None, (NUMERIC_DATE.match(cell.strip()) for cell in self.cells()))
        orders = {int(date[1]) > 12 for date in dates if max(int(date[1]), int(date[2])) > 12}
        return orders.pop() if len(orders) == 1 else None

    def settled(self, cell: str) -> str:
        date = NUMERIC_DATE.match(cell.strip())
        if not date or self.day_first is None or min(int(date[1]), int(date[2])) > 12:
            return cell
        day, month = (date[1], date[2]) if self.day_first else (date[2], date[1])
        return f"{CALENDAR.convertyear(int(date[3]))}-{month:0>2}-{day:0>2}"
