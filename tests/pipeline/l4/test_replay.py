"""San Lee's recorded news run, replayed behind the gate."""

import json

import pytest
import yaml

from pipeline.candidates import open_agent, parse_config
from pipeline.contracts import Document
from pipeline.rubric import Rubric
from tests.shared import SHARED

# A critic that challenges whatever it is shown, so that only the gate restrains it.
CHALLENGE = {"challenge": True, "rule": "no-guessing", "gap": "No place is stated."}


def lines(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def labels(path):
    return {(line["record"], line["field"]): line["label"] for line in lines(path)}


def replay(folder, environment):
    single, l4 = (labels(folder / "outputs" / f"{name}.jsonl") for name in ("single", "l4"))
    replies = {}
    for line in lines(folder / "triage.jsonl"):
        record, field = case = line["record"], line["field"]
        replies.setdefault(record, {})[field] = {
            "triage": {"evidence": [{"quote": line["quote"]}] if line["quote"] else []},
            "classify": {"label": single[case]},
            "critic": CHALLENGE,
            "bounce": {"label": l4[case]},
            "second_critic": CHALLENGE,
        }
    rubric = Rubric(**yaml.safe_load((folder / "rubric.yaml").read_bytes()))
    agent = open_agent(parse_config({"backend": "recorded", "replies": replies}), environment)
    return single, {
        (record["id"], answer.field): answer
        for record in lines(folder / "records.jsonl")
        for answer in agent.answer(rubric, Document(**record), rubric.fields)
    }


@pytest.mark.parametrize(("name", "records", "opened"), [("gold", 54, 9), ("scale", 300, 50)])
def test_the_gate_opens_seldom_and_touches_no_other_field(environment, name, records, opened):
    single, answers = replay(SHARED / "news" / name, environment)
    bounced = [case for case, answer in answers.items() if answer.status != "accepted"]
    assert (len(answers), len(bounced)) == (3 * records, opened)
    assert {field for _, field in bounced} == {"region"}
    assert all(answers[case].label == single[case] for case in answers.keys() - bounced)


def test_on_gold_it_fixes_six_and_breaks_two(environment):
    single, answers = replay(SHARED / "news/gold", environment)
    gold = labels(SHARED / "news/gold/labels.jsonl")
    changed = [case for case, answer in answers.items() if answer.label != single[case]]
    assert sum(answers[case].label == gold[case] for case in changed) == 6
    assert [case[0] for case in changed if single[case] == gold[case]] == ["g014", "g024"]
