import datetime
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from metis_review.errors import BadInputError
from metis_review.formats import limits
from metis_review.formats.lines import LabelLine, OutputLine, RatingLine, RecordLine
from tests.formats.files import lines_in, rejections_in, saved
from tests.shared import SHARED

GOOD = '{"id": "r1", "text": "Notice was sent."}'
CASE = '"record": "r1", "field": "notice"'


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"id": "r2", "text": "cut', "not valid JSON (unterminated string starting at column 22)"),
        ('{"id": "r2"}', "“text” is missing"),
        ('{"id": "r2", "text": " "}', "it is empty"),
        ('{"id": "r2", "text": 1.10}', "“text” must be text"),
        ('{"id": ["r2"], "text": "x"}', "“id” must be text, not a list"),
        ('{"id": "r2", "id": "r3", "text": "x"}', "“id” is given twice"),
        ('{"id": "r2", "text": "a\\u0000"}', "NUL"),
        ('{"id": "r2", "text": "x", "a": {"\\u0000": 1}}', "NUL"),
        ('{"id": "r2", "text": "x", "\\ud800": 1}', "lone surrogate"),
        ('{"id": "r2", "text": "x", "a": [NaN]}', "NaN"),
        ('{"id": "r2", "text": "x", "a": 1e999}', "infinite"),
        ('{"id": "r2", "text": "x", "date": "03/04/2024"}', "more than one date"),
        ('{"id": "r2", "text": "x", "date": 45382}', "day number"),
        pytest.param('{"a": ' + "[" * 60 + "]" * 60 + "}", "nested more than 50", id="deep"),
        pytest.param("[" * 100_000, "nested more than 50", id="very deep"),
        pytest.param('{"a": ' + "9" * 5000 + "}", "too many digits", id="digits"),
        ("7", "must be a set of keys and values"),
    ],
)
def test_a_bad_line_is_named_with_its_cause_and_the_rest_is_read(tmp_path, line, cause):
    [(where, reason)] = rejections_in(saved(tmp_path, "a.jsonl", f"{GOOD}\n\n{line}\n{GOOD}"))
    assert where == "a.jsonl, line 3"
    assert cause in reason
    assert reason.isprintable()


@pytest.mark.parametrize(
    ("line_type", "rest", "cause"),
    [
        (LabelLine, '"label": null', "neither “label” nor “allowed”"),
        (LabelLine, '"label": "a", "evidence": [{"start": 0, "end": 2147483648}]', "offset"),
        (OutputLine, '"label": "a", "repeat": 2147483648', "2147483647"),
        (OutputLine, '"label": "a", "tokens": 2147483648', "2147483647"),
        (OutputLine, '"label": "a", "calls": 2147483648', "2147483647"),
        (OutputLine, '"outcome": "fine"', "“outcome” must be 'answered'"),
        (RatingLine, '"verdict": "accept", "probability": 85', "less than or equal to 1"),
    ],
)
def test_a_bad_case_line_is_rejected(tmp_path, line_type, rest, cause):
    [(_, reason)] = rejections_in(saved(tmp_path, "a.jsonl", f"{{{CASE}, {rest}}}"), line_type)
    assert cause in reason


@pytest.mark.parametrize(
    ("rest", "outcome", "label"),
    [
        ('"label": null', "malformed", ""),
        ('"outcome": "Answered", "label": " "', "malformed", ""),
        ('"outcome": "Timed out"', "timed_out", ""),
        ('"label": false, "outcome": null, "trajectory": [{"error": null}]', "answered", "false"),
    ],
)
def test_an_output_keeps_its_failure(tmp_path, rest, outcome, label):
    [line] = lines_in(saved(tmp_path, "a.jsonl", f"{{{CASE}, {rest}}}"), OutputLine)
    assert (line.outcome, line.label) == (outcome, label)


@settings(max_examples=60)
@given(
    st.text(st.characters(codec="utf-8", exclude_characters="\0")).filter(str.strip),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.booleans(),
)
def test_record_text_is_never_altered(tmp_path_factory, text, encoding, escaped):
    text = f" {text}\r\n📎e\u0301  \u2028"
    line = json.dumps({"id": 7, "text": text}, ensure_ascii=escaped) + "\r\n"
    [record] = lines_in(saved(tmp_path_factory.mktemp("json"), "a.jsonl", line.encode(encoding)))
    assert (record.id, record.text) == ("7", text)


def test_a_byte_that_is_not_utf8_rejects_only_its_line(tmp_path):
    path = saved(tmp_path, "a.jsonl", b'{"id": "r0", "text": "caf\xe9"}\n' + GOOD.encode())
    assert [where for where, _ in rejections_in(path)] == ["a.jsonl, line 1"]


def test_a_line_past_the_limit_is_rejected(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "LINE_CHARACTERS", 20)
    [(_, reason)] = rejections_in(saved(tmp_path, "a.jsonl", GOOD))
    assert "longer than the limit of 20" in reason


def test_a_file_with_too_many_lines_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "LINES", 1)
    with pytest.raises(BadInputError, match="more than 1 lines"):
        lines_in(saved(tmp_path, "a.jsonl", f"{GOOD}\n{GOOD}"))


@pytest.mark.parametrize("form", ["[{}]", '{{"records": [{}]}}', '{{\n"rows": [{}]}}', "{}"])
def test_a_json_file_may_hold_a_list(tmp_path, form):
    assert [line.id for line in lines_in(saved(tmp_path, "a.json", form.format(GOOD)))] == ["r1"]


def test_keys_can_be_mapped_and_unknown_ones_are_metadata(tmp_path):
    line = '{"no": 1, "body": "x", "date": "31 March 2024", "a": 1, "metadata": {"b": 2}}'
    [record] = lines_in(saved(tmp_path, "a.jsonl", line), columns={"id": "no", "text": "body"})
    assert (record.id, record.date) == ("1", datetime.date(2024, 3, 31))
    assert record.metadata == {"a": 1, "b": 2}


def test_a_line_cannot_claim_an_original():
    claim = {"name": "a.pdf", "media_type": "application/pdf", "content": "x"}
    assert RecordLine(id="r1", text="x", original=claim, file=claim).original is None


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(BadInputError, match=r"gone\.jsonl: there is no such file"):
        lines_in(tmp_path / "gone.jsonl")


def test_the_public_contracts_are_read_whole():
    assert len(lines_in(SHARED / "nda/records.jsonl")) == 61
    assert len(lines_in(SHARED / "nda/labels.jsonl", LabelLine)) == 1037
    assert len(lines_in(SHARED / "nda/outputs/full.jsonl", OutputLine)) == 1037
    assert len(lines_in(SHARED / "nda/ratings/full.excerpts.jsonl", RatingLine)) == 1037
