"""Moving every date of a record by the same few days, so that order and intervals hold."""

import calendar
import re
from collections.abc import Iterator
from datetime import date, timedelta
from random import Random
from typing import NamedTuple

from pipeline.rubric import FieldType
from pipeline.variants.contracts import Effect
from pipeline.variants.transformation import (
    Change,
    Edit,
    Source,
    Transformation,
    cased_like,
    edited,
)

WEEKS = (-14, -7, 7, 14)  # whole weeks keep weekdays and business days
MONTHS = [name.lower() for name in calendar.month_name[1:]]
NAME = rf"(?P<month>(?=[A-Z])(?i:{'|'.join(MONTHS)}|{'|'.join(m[:3] for m in MONTHS)}|sept)\b)"
DAY = r"(?P<day>\d{1,2})(?P<th>(?i:st|nd|rd|th))?"
YEAR = r"(?:\.?,?\s+(?P<year>(?:1[89]|20)\d\d)\b)?"
FORMS = [
    re.compile(rf"\b{DAY}\s+(?i:(?:day\s+)?of\s+)?{NAME}{YEAR}"),
    re.compile(rf"\b{NAME}\.?\s+{DAY}\b{YEAR}"),
    re.compile(r"\b(?P<year>\d{4})-(?P<month>\d\d)-(?P<day>\d\d)\b"),
]
SLASHED = re.compile(r"\b(\d{1,2})([/.-])(\d{1,2})\2(?:\d{4}|\d\d)\b(?![.-]\d)")
MONTH_FIRST, DAY_FIRST = (
    re.compile(rf"\b(?P<{a}>\d{{1,2}})/(?P<{b}>\d{{1,2}})/(?P<year>\d{{4}}|\d\d)\b")
    for a, b in (("month", "day"), ("day", "month"))
)
ANY_MONTH = re.compile(rf"\b{NAME}")
PART_OF_A_DATE = re.compile(
    r"\d(?:st|nd|rd|th)?\s*(?:-|–|to|and|or|through)\s*\0|\0\s*(?:-|–|to|and|or|through)\s*\d"
    r"|\bthe \d{1,2}(?:st|nd|rd|th)\b(?! [A-Z])"
    r"|(?:first|second|third|th|last) day of (?:each|every|the month|[A-Z])"
    r"|\b(?:Christmas|Easter|Thanksgiving|New Year|holiday)"
)
LAW = re.compile(r"§|\b(?:Act|Regulations?|regulations?|Directive|Fed\.|Cir\.|Vet\.|Stat\.|Law)\W")
# Laws are often described by the day on which they begin to apply, with no citation nearby.
CUT_OFF = re.compile(r"\b(?:after|before|prior to|effective|since)\s+\0")


class Written(NamedTuple):
    found: re.Match[str]
    day: date


def shift_dates(source: Source, random: Random) -> Change | None:
    if source.field.type in (FieldType.DATE, FieldType.TEXT, FieldType.ANSWER):
        return None
    if ANY_MONTH.search(source.wording) or re.search(r"\b\d{4}\b", source.wording):
        return None
    made, title = source.document.date, source.document.title
    year = made.year if made else 2001
    try:
        dates, in_title = _dates(source.text, year), _dates(title, year)
    except ValueError:  # a date that does not exist cannot be moved
        return None
    if not dates or not 1800 <= year < 2100:
        return None
    shifts = [timedelta(days) for days in random.sample(WEEKS, len(WEEKS))]
    shift = min(shifts, key=lambda by: sum((d.day + by).month != d.day.month for d in dates))
    return Change(
        list(_shifted(dates, shift)),
        doubt=_doubt(source, dates, shift),
        details={"date": made and made + shift, "title": edited(title, _shifted(in_title, shift))},
    )


def _dates(text: str, year: int) -> list[Written]:
    """One without a year is taken to lie in the year of the last one that had it."""
    slashed = [(int(first), int(second)) for first, _, second in SLASHED.findall(text)]
    orders = ((DAY_FIRST, 0), (MONTH_FIRST, 1))
    certain = [form for form, place in orders if any(12 < each[place] < 32 for each in slashed)]
    forms = FORMS + (certain if len(certain) == 1 else [])
    dates: list[Written] = []
    for found in sorted((m for form in forms for m in form.finditer(text)), key=re.Match.start):
        if not dates or found.start() >= dates[-1].found.end():
            year = int(found["year"] or year)
            year += 2000 * (year < 100)
            dates.append(Written(found, date(year, _month(found["month"]), int(found["day"]))))
    return dates


def _month(written: str) -> int:
    if written.isdecimal():
        return int(written)
    return [name[:3] for name in MONTHS].index(written[:3].lower()) + 1


def _shifted(dates: list[Written], shift: timedelta) -> Iterator[Edit]:
    for found, old in dates:
        new, parts = old + shift, found.groupdict()
        month, padded = parts["month"], parts["month"].isdecimal() and len(parts["day"]) == 2
        name = MONTHS[new.month - 1][: None if month.lower() in MONTHS else 3]
        written = {
            "day": f"{new.day:02}" if padded or parts["day"][0] == "0" else str(new.day),
            "month": f"{new.month:0{len(month)}}" if month.isdecimal() else cased_like(month, name),
            "th": cased_like(parts.get("th") or "", _ordinal(new.day)),
            "year": str(new.year)[-len(parts["year"] or "") :],
        }
        if new.month == old.month:
            del written["month"]
        yield from (
            Edit(*found.span(part), now) for part, now in written.items() if parts.get(part)
        )


def _ordinal(day: int) -> str:
    return "th" if 11 <= day <= 13 else {1: "st", 2: "nd", 3: "rd"}.get(day % 10, "th")


def _doubt(source: Source, dates: list[Written], shift: timedelta) -> str:
    rest = edited(source.text, (Edit(*each.found.span(), "\0") for each in dates))
    if SLASHED.search(rest) or PART_OF_A_DATE.search(rest):
        return "A date is written in a form that could not be moved with the others."
    near_a_law = any(LAW.search(source.paragraph_at(each.found.start())) for each in dates)
    if near_a_law or ("§" in rest and CUT_OFF.search(rest)):
        return "A date may be that of a law or a cited decision, which cannot move."
    crossed = [each.day for each in dates if (each.day + shift).month != each.day.month]
    if crossed and (ANY_MONTH.search(rest) or any((d + shift).year != d.year for d in crossed)):
        return "A date moved into another month, and the record also names months or years alone."
    return ""


SHIFT_DATES = Transformation(
    id="shift-dates",
    version=1,
    name="Shift dates",
    description="Every date, the record's own included, moves by the same one or two weeks. "
    "Order, intervals and weekdays stay as they were.",
    checks="It is doubtful if a date could not be read, may be that of a law, or leaves a month "
    "that the record names. Questions that ask for or name a date are skipped.",
    effect=Effect.SAME,
    tags=("chronology", "instability"),
    change=shift_dates,
)
