import pytest

from pipeline.contracts import Answer
from pipeline.validators import validate
from tests.pipeline.notices import DELIVERED, LETTER, RUBRIC


def checks(document=LETTER, **given):
    answer = Answer(**{"field": "delivered", "label": "supported"} | given)
    return {check.validator: check for check in validate(RUBRIC, DELIVERED, document, answer)}


def test_a_sound_answer_passes():
    found = checks(label="Supported", evidence=[{"quote": "delivered by hand"}])
    assert [found[name].result for name in ("schema", "label", "quotation")] == ["pass"] * 3


@pytest.mark.parametrize(
    ("outcome", "result"),
    [
        ("answered", "fail"),
        ("malformed", "fail"),
        ("truncated", "fail"),
        ("refused", "fail"),
        ("timed_out", "unchecked"),
        ("failed", "unchecked"),
        ("abstained", "pass"),
    ],
)
def test_only_an_abstention_may_lack_a_label(outcome, result):
    assert checks(outcome=outcome, label="")["schema"].result == result


def test_an_answer_to_another_field_fails():
    assert checks(field="paid")["schema"].result == "fail"


def test_a_label_outside_the_rubric_fails_and_is_named():
    check = checks(label="probably")["label"]
    assert check.result == "fail"
    assert "“probably” is not one of" in check.detail


@pytest.mark.parametrize("citation", [{"quote": "delivered by post"}, {"start": 5, "end": 500}])
def test_one_citation_that_is_not_in_the_record_is_a_misquote(citation):
    check = checks(evidence=[{"quote": "by hand"}, citation])["quotation"]
    assert (check.result, check.tags, check.severity) == ("fail", ("misquote",), "high")


def test_a_quote_missing_from_a_scan_is_unchecked():
    scan = LETTER.model_copy(update={"scanned": True})
    check = checks(scan, evidence=[{"quote": "delivered by post"}])["quotation"]
    assert (check.result, check.tags) == ("unchecked", ())


def test_citing_nothing_earns_no_pass_for_quotation():
    assert "quotation" not in checks()
