"""Can the dates in the rationale be true? Only what the calendar itself refutes fails."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date

from pipeline.contracts import Check, Document, Evidence
from pipeline.quotes import locate
from pipeline.tags import DEFAULT_SEVERITY
from pipeline.validators.subject import Subject
from pipeline.values import DATE, parse_date

ANY_DATE = re.compile(DATE)
# Only with a comma or a verb does the second half describe the first date itself.
ORDER = re.compile(
    rf"(?P<first>{DATE})(?:,|,? (?:which )?(?:is|was|falls|fell|came)) "
    rf"(?:(?P<days>\d{{1,4}}) days )?"
    rf"(?P<order>before|after|earlier than|later than) "
    rf"(?:the (?:(?!(?:and|but|or)\b)[a-z-]+ ){{1,3}}(?:of|on|dated) )?(?P<second>{DATE})"
)
PERIOD = re.compile(rf"\b(?:ran|runs|period|term) from ({DATE}) (?:to|until|through) ({DATE})")
PAST_EVENT = re.compile(
    rf"\b(?:was|were) (?:delivered|served|sent|mailed|received|signed|filed|paid|given) on ({DATE})"
)
UNASSERTED = re.compile(r"\b(?:if|whether|not|no|cannot|alleg\w+|claim\w+|says|states)\b", re.I)


def check_chronology(subject: Subject) -> Check | None:
    rationale = " ".join(subject.answer.rationale.split())
    if not ANY_DATE.search(rationale):
        return None
    for words, fault in _faults(rationale, subject.document):
        # Repeating the record's own mistake is no fault of the agent.
        if locate(subject.document.text, Evidence(quote=words)) is None:
            return Check(
                validator="chronology",
                result="fail",
                detail=f"The rationale says “{words}”, but {fault}.",
                tags=("chronology",),
                severity=DEFAULT_SEVERITY["chronology"],
            )
    return Check(validator="chronology", result="pass")


def _faults(rationale: str, document: Document) -> Iterator[tuple[str, str]]:
    for written in ANY_DATE.findall(rationale):
        if not _date(written):
            yield written, "there is no such date"
    for said in _asserted(ORDER, rationale):
        if (first := _date(said["first"])) and (second := _date(said["second"])):
            sign = 1 if said["order"] in ("after", "later than") else -1
            days = sign * (first - second).days
            if days < 0:
                yield said[0], "the dates are in the other order"
            # Periods are counted with or without their first day.
            elif said["days"] and abs(days - int(said["days"])) > 1:
                yield said[0], f"the dates are {days} days apart"
    for said in _asserted(PERIOD, rationale):
        if (start := _date(said[1])) and (end := _date(said[2])) and end < start:
            yield said[0], "that period ends before it begins"
    if events := list(_asserted(PAST_EVENT, rationale)):
        stated = set(map(_date, set(ANY_DATE.findall(" ".join(document.text.split())))))
        for said in events:
            day = _date(said[1])
            if day and document.date and day > document.date and day not in stated:
                yield said[0], f"the record was made earlier, on {document.date}"


def _asserted(pattern: re.Pattern[str], rationale: str) -> Iterator[re.Match[str]]:
    for said in pattern.finditer(rationale):
        lead = rationale[max(0, said.start() - 200) : said.start()].rpartition(". ")[2]
        if not UNASSERTED.search(lead):
            yield said


def _date(written: str) -> date | None:
    with suppress(ValueError):
        return parse_date(written)
    return None
