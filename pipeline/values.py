"""Labels, dates and amounts as people write them. An ambiguous one is refused, never guessed."""

import re
from collections.abc import Collection
from datetime import date, datetime
from decimal import Context, Decimal

from dateutil import parser

CURRENCY_SIGNS = {"$": "USD", "€": "EUR", "£": "GBP"}
# Any other code must be in capitals, or "5 mil" would be five of something.
CURRENCY = r"[$€£]|[A-Z]{3}|(?i:usd|eur|gbp)"
AMOUNT = re.compile(
    rf"(?P<minus>-(?!.*-))?(?P<before>{CURRENCY})? ?"
    rf"(?P<number>-?([1-9]\d{{0,2}}(,\d{{3}})+|\d+)(\.\d+)?) ?(?P<after>{CURRENCY})?"
)
# dateutil fills missing parts from a default, so two defaults show whether any part was missing.
# Their days are weeks apart, as a weekday moves the default day forward.
DEFAULTS = (datetime.fromisoformat("2000-01-01"), datetime.fromisoformat("2004-03-20"))
LONGEST_DATE = 100

MONTH = (
    r"(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?"
    r"|Sep(?:t|tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)\.?"
)
DAY = r"\d{1,2}(?:st|nd|rd|th)?"
# A date in running text. Forms such as 03/04/2024 are left out: they can be read in two ways.
DATE = (
    rf"\b(?:\d{{4}}-\d\d-\d\d|{DAY}\s+(?:of\s+)?{MONTH},?\s+\d{{4}}|{MONTH}\s+{DAY},?\s+\d{{4}})\b"
)


def one_of(given: str, labels: Collection[str]) -> str:
    for label in labels:
        if label.casefold().split() == given.casefold().split():
            return label
    raise ValueError(f"“{given.strip()}” is not one of {', '.join(labels)}")


def parse_date(given: str) -> date:
    if len(given) > LONGEST_DATE:
        raise ValueError("the answer is too long to be a date; write it as 2024-03-31")
    plain = re.sub(r"(?i)\b(?:the|this|day)\b", " ", given)  # "the 3rd day of March, 2024"
    year_first = re.match(r"\s*\d{4}", given) is not None
    try:
        readings = {
            parser.parse(plain, default=default, dayfirst=day_first, ignoretz=True).date()
            for default, day_first in zip(DEFAULTS, (False, not year_first), strict=True)
        }
    except (ValueError, ArithmeticError):
        raise ValueError(f"“{given}” is not a date; write it as 2024-03-31") from None
    # A two-digit year has no century, and could as well be the day.
    if len(readings) > 1 or f"{min(readings).year:04}" not in given:
        raise ValueError(f"“{given}” could be more than one date; write it as 2024-03-31")
    return readings.pop()


def parse_amount(given: str) -> str:
    match = AMOUNT.fullmatch(given.strip())
    written = filter(None, match.group("before", "after")) if match else ()
    currencies = {CURRENCY_SIGNS.get(currency, currency.upper()) for currency in written}
    if not match or len(currencies) > 1:
        raise ValueError(f"“{given}” is not an amount; write it as 1,250.00 USD")
    digits = (match["minus"] or "") + match["number"].replace(",", "")
    # The default context would round a long number.
    number = Decimal(digits).normalize(Context(prec=len(digits), Emax=len(digits)))
    return " ".join([f"{number:zf}", *currencies])
