"""Labels, dates and amounts as people write them. An ambiguous one is refused, never guessed."""

import re
from collections.abc import Collection
from datetime import date, datetime
from decimal import Decimal

from dateutil import parser

CURRENCY_SIGNS = {"$": "USD", "€": "EUR", "£": "GBP"}
CURRENCY = r"[$€£]|[A-Za-z]{3}"
AMOUNT = re.compile(
    rf"(?P<before>{CURRENCY})? ?(?P<number>-?(\d{{1,3}}(,\d{{3}})+|\d+)(\.\d+)?) ?"
    rf"(?P<after>{CURRENCY})?"
)
# dateutil fills missing parts from a default, so two defaults show whether any part was missing.
DEFAULTS = (datetime.fromisoformat("2000-01-01"), datetime.fromisoformat("2004-03-03"))


def one_of(given: str, labels: Collection[str]) -> str:
    for label in labels:
        if label.casefold() == given.strip().casefold():
            return label
    raise ValueError(f"“{given.strip()}” is not one of {', '.join(labels)}")


def parse_date(given: str) -> date:
    year_first = re.match(r"\s*\d{4}", given) is not None
    try:
        readings = {
            parser.parse(given, default=default, dayfirst=day_first, ignoretz=True).date()
            for default, day_first in zip(DEFAULTS, (False, not year_first), strict=True)
        }
    except (ValueError, OverflowError):
        raise ValueError(f"“{given}” is not a date; write it as 2024-03-31") from None
    if len(readings) > 1:
        raise ValueError(f"“{given}” could be more than one date; write it as 2024-03-31")
    return readings.pop()


def parse_amount(given: str) -> str:
    match = AMOUNT.fullmatch(given.strip())
    if not match or (match["before"] and match["after"]):
        raise ValueError(f"“{given}” is not an amount; write it as 1,250.00 USD")
    currency = match["before"] or match["after"] or ""
    number = Decimal(match["number"].replace(",", "")).normalize()
    return f"{number:f} {CURRENCY_SIGNS.get(currency, currency.upper())}".strip()
