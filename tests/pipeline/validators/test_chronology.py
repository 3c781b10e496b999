from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipeline.contracts import Answer
from tests.pipeline.agents.notice import RECORD, checks

DATES = st.dates(date(2000, 1, 1), date(2020, 1, 1))


def check(rationale, text=RECORD.text):
    answer = Answer(field="delivered", label="supported", rationale=rationale)
    return checks(answer, record=RECORD.model_copy(update={"text": text}))["chronology"]


@pytest.mark.parametrize(
    ("rationale", "fault"),
    [
        ("It came on 30 February 2024.", "no such date"),
        ("It came on May 9, 2024, before the deadline of May 2, 2024.", "other order"),
        ("2024-05-09 is 30 days after 2024-05-02.", "7 days apart"),
        ("The cure period ran from 9 May 2024 to 2 May 2024.", "ends before it begins"),
        ("Notice was served on 3 July 2024.", "made earlier"),
    ],
)
def test_what_the_calendar_refutes_fails(rationale, fault):
    found = check(rationale)
    assert (found.result, found.tags) == ("fail", ("chronology",))
    assert fault in found.detail


@pytest.mark.parametrize(
    "rationale",
    [
        "A reply is due on 3 July 2024.",
        "The hearing was moved from 9 May 2024 to 2 May 2024.",
        "The Tenant alleges that it came on 9 May 2024, before 2 May 2024.",
        "It came on 9 May 2024, before the hearing and on 2 May 2024 by e-mail.",
        "2 May 2024 is 8 days before 9 May 2024, counting both.",
    ],
)
def test_what_could_be_true_passes(rationale):
    assert check(rationale).result == "pass"


def test_the_records_own_mistake_is_not_the_agents():
    assert check("It is dated 30 February 2024.", "Dated 30 February\n2024").result == "pass"


@settings(derandomize=True, max_examples=50, deadline=None)
@given(DATES, DATES)
def test_an_order_fails_exactly_when_it_is_wrong(first, second):
    found = check(f"It came on {first:%d %B %Y}, before {second}.")
    assert (found.result == "fail") == (first > second)
