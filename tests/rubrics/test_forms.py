import json

import pytest

from metis_review.rubrics.forms import RubricForm
from pipeline.rubric import Rubric

EVERY_TYPE = Rubric.model_validate(
    {
        "name": "Leases",
        "instructions": "Read it all.\nTwice.",
        "fields": [
            {
                "id": "Served",
                "claim": "Notice was served.",
                "labels": {"supported": "Proof of service is on file."},
                "examples": [
                    {"label": "supported", "text": "First.", "matter": "walled"},
                    {"label": "contradicted", "text": "Second.", "matter": "open"},
                ],
                "search_terms": ["serve", "by hand"],
            },
            {
                "id": "result",
                "question": "Who won?",
                "kind": "outcome",
                "labels": {"tenant": "", "landlord": "Possession.", "unknown": ""},
                "abstention": "unknown",
                "depends_on": ["Served"],
            },
            *({"id": t, "question": "?", "type": t} for t in ("date", "party", "amount", "answer")),
            {"id": "term", "question": "?", "type": "text", "abstention": "none"},
            *(
                {"id": t, "question": "?", "type": t, "labels": ["a", "b"]}
                for t in ("tool", "actions")
            ),
        ],
        "rules": [
            {
                "id": "R.1",
                "text": "Silence is not a denial.",
                "fields": ["Served"],
                "tags": ["our-own", "missingness"],
                "check": {"when": "none-stated", "label": "insufficient"},
            }
        ],
    }
)
CLAIM = {"key": "+1", "title": "Notice served", "claim": "Notice was served."}
LABELLED = {"key": "+1", "title": "Result", "type": "label", "question": "Who won?"}


def sent(draft, rubric=None, **options):
    form = RubricForm({"draft": json.dumps(draft)}, rubric, **options)
    form.is_valid()
    return form


def opened(rubric, **options):
    return json.loads(RubricForm(None, rubric, **options).state())


def test_a_rubric_that_is_sent_back_untouched_is_the_same():
    assert sent(opened(EVERY_TYPE), EVERY_TYPE).rubric == EVERY_TYPE


def test_ids_are_made_from_names_and_references_follow():
    fields = [
        CLAIM,
        CLAIM | {"key": "+2", "depends_on": ["+1"]},
        CLAIM | {"key": "+3", "title": "§"},
    ]
    rule = {"key": "+4", "title": "Record, not event", "text": "So.", "fields": ["+2"]}
    rubric = sent({"fields": fields, "rules": [rule]}).rubric
    assert [field.id for field in rubric.fields] == ["notice-served", "notice-served-2", "field"]
    assert rubric.fields[1].depends_on == ("notice-served",)
    assert (rubric.rules[0].id, rubric.rules[0].fields) == (
        "record-not-event",
        ("notice-served-2",),
    )


def test_a_withheld_example_is_neither_sent_nor_lost_and_an_edited_one_keeps_its_matter():
    withheld = {("Served", "walled")}
    draft = opened(EVERY_TYPE, withheld=withheld)
    assert "First." not in json.dumps(draft)
    draft["fields"][0]["examples"][0]["text"] = "Reworded."
    examples = sent(draft, EVERY_TYPE, withheld=withheld).rubric.fields[0].examples
    assert [(e.text, e.matter) for e in examples] == [("First.", "walled"), ("Reworded.", "open")]


@pytest.mark.parametrize(
    ("field", "where", "message"),
    [
        (CLAIM | {"title": " "}, ["errors", "title"], "short name"),
        (CLAIM | {"claim": ""}, ["errors", "claim"], "statement"),
        (CLAIM | {"claim": "a\x00"}, ["errors", "type"], "claim"),
        (LABELLED | {"labels": [{"label": "a"}]}, ["errors", "labels"], "at least two"),
        (
            LABELLED | {"labels": [{"label": "a"}, {"label": " A"}]},
            ["labels", 1, "errors", "label"],
            "already listed",
        ),
        (
            CLAIM | {"examples": [{"label": "maybe", "text": "So."}]},
            ["examples", 0, "errors", "label"],
            "is not one of supported",
        ),
    ],
)
def test_an_error_stands_beside_its_input_and_what_was_typed_stays(field, where, message):
    form = sent({"instructions": "Typed.", "fields": [field]})
    state = json.loads(form.state())
    found = state["fields"][0]
    for step in where:
        found = found[step]
    assert not form.is_valid()
    assert message in found
    assert state["instructions"] == "Typed."


def test_a_rule_does_not_spread_to_every_field_when_its_own_is_removed():
    rule = {"key": "+2", "title": "Old", "text": "So.", "fields": ["gone"]}
    assert "were removed" in sent({"fields": [CLAIM], "rules": [rule]}).state()


def test_five_hundred_fields_are_allowed_and_no_more():
    fields = [CLAIM | {"key": f"+{n}"} for n in range(501)]
    assert len(sent({"fields": fields[:500]}).rubric.fields) == 500
    assert "500" in json.loads(sent({"fields": fields}).state())["errors"]["fields"]
