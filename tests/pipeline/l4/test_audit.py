import pytest

from pipeline.candidates import open_agent, parse_config
from pipeline.l4 import audit
from tests.pipeline.notices import LETTER, RUBRIC

CANNED = {
    "triage": {},
    "classify": {"label": "supported", "rationale": "One line.\nAnother\u2028📎"},
    "critic": {"challenge": True, "rule": "silence", "gap": "Nothing is stated."},
    "bounce": {"label": "insufficient", "evidence": [{"quote": "at noon"}]},
}


@pytest.fixture
def answers(environment):
    replies = {"*": {"delivered": CANNED, "paid": CANNED | {"triage": None}}}
    agent = open_agent(parse_config({"backend": "recorded", "replies": replies}), environment)
    return agent.answer(RUBRIC, LETTER, RUBRIC.fields)


def test_a_dry_run_s_log_gives_its_answers_back(answers):
    log = "".join(line for answer in answers for line in audit.write("letter", answer))
    assert [answer.status for answer in answers] == ["fixed", "unchecked"]
    assert len(log.splitlines()) == sum(len(answer.trajectory) + 1 for answer in answers)
    assert list(audit.read(log.splitlines())) == [("letter", answer) for answer in answers]


def test_a_case_that_was_begun_again_counts_once(answers):
    lines = list(audit.write("letter", answers[0]))
    assert list(audit.read(lines[:2] + lines)) == [("letter", answers[0])]


@pytest.mark.parametrize("damage", [[], ["{"], ["[]"]])
def test_a_lost_or_damaged_line_is_named(answers, damage):
    lines = list(audit.write("letter", answers[0]))
    with pytest.raises(ValueError, match="line 2 "):
        list(audit.read(lines[:1] + damage + lines[2:]))
