import json
from collections import Counter
from itertools import product
from pathlib import Path

import yaml

from pipeline.rubric import Rubric

DEMO = Path(__file__).parent.parent / "fixtures" / "demo"


def lines(name):
    return [json.loads(line) for line in (DEMO / name).read_text("utf-8").splitlines()]


RUBRIC = Rubric.model_validate(yaml.safe_load((DEMO / "rubric.yaml").read_text("utf-8")))
RECORDS = lines("records.jsonl")
LABELS = lines("labels.jsonl")


def test_the_rubric_has_a_rule_that_code_can_check():
    checkable = [rule.id for rule in RUBRIC.rules_for("notice-delivered") if rule.check]
    assert checkable == ["silence-is-not-denial"]


def test_there_are_at_least_forty_matters_all_marked_as_fictional():
    assert len({record["matter"] for record in RECORDS}) >= 40
    assert {record["source"] for record in RECORDS} == {"Fictional, written for the demo"}


def test_every_case_is_labelled_once_with_labels_of_its_field():
    cases = product((record["id"] for record in RECORDS), (field.id for field in RUBRIC.fields))
    assert sorted((line["record"], line["field"]) for line in LABELS) == sorted(set(cases))
    for line in LABELS:
        assert set(line.get("allowed") or [line["label"]]) <= set(
            RUBRIC.field(line["field"]).labels
        )


def test_every_quote_stands_exactly_once_in_its_record():
    texts = {record["id"]: record["text"] for record in RECORDS}
    for line in LABELS:
        for evidence in line["evidence"]:
            assert texts[line["record"]].count(evidence["quote"]) == 1, line


def test_only_an_open_claim_goes_without_evidence():
    for line in LABELS:
        assert line["evidence"] or "insufficient" in line.get("allowed", [line.get("label")]), line


def test_every_situation_occurs_often():
    counts = Counter(line["situation"] for line in LABELS if line["field"] == "notice-delivered")
    assert set(counts) == {"established", "denied", "not-shown", "alleged", "contradictory"}
    assert min(counts.values()) >= 8
