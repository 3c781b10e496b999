import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipeline.rubric import CLAIM_QUESTION, Field, Rubric

CLAIM = {"id": "notice", "claim": "Notice was delivered."}
TYPES = {
    "label": {"labels": ["Yes", "No"]},
    "tool": {"labels": ["search", "file"]},
    "actions": {"labels": ["search", "file"]},
    "date": {},
    "amount": {},
    "party": {},
    "text": {},
    "answer": {},
}


def asking(kind):
    return Field(id="asked", question="Which?", type=kind, **TYPES[kind])


def test_a_claim_gets_the_three_labels_and_keeps_its_own_definitions():
    field = Field(**CLAIM, labels={"supported": "A receipt is on file."})
    assert list(field.labels) == ["supported", "contradicted", "insufficient"]
    assert field.labels["supported"] == "A receipt is on file."
    assert (field.question, field.abstention) == (CLAIM_QUESTION, "insufficient")


def test_a_free_value_may_be_not_stated():
    assert asking("date").canonical(" Not  Stated") == "not stated"


def test_a_field_is_named_by_its_title_or_else_its_id():
    assert (Field(**CLAIM).name, Field(**CLAIM, title="Delivery").name) == ("notice", "Delivery")


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ({}, "needs a claim or a question"),
        ({"claim": "It is.", "labels": ["yes", "no"]}, "the labels of claim"),
        ({"claim": "It is.", "type": "date"}, "the labels of claim"),
        ({"question": "Is it?", "labels": ["yes"]}, "at least two labels"),
        ({"question": "When?", "type": "date", "labels": ["a", "b"]}, "takes no labels"),
        ({"question": "Is it?", "labels": ["yes", "Yes"]}, "only in letter case"),
        ({"question": "Is it?", "labels": ["a", "b"], "abstention": "c"}, "one of its labels"),
        ({"claim": "It is.", "lables": []}, "lables"),
        ({"claim": "It\x00is."}, "claim"),
    ],
)
def test_a_field_that_cannot_be_answered_is_refused(written, message):
    with pytest.raises(ValueError, match=message):
        Field(id="asked", **written)


@pytest.mark.parametrize(
    ("kind", "written", "stored"),
    [
        ("label", " yes ", "Yes"),
        ("actions", "Search>file >  search", "search > file > search"),
        ("date", "31 March 2024", "2024-03-31"),
        ("amount", "$1,250.00", "1250 USD"),
        ("party", "Acme\n Ltd", "Acme Ltd"),
    ],
)
def test_an_answer_is_stored_in_one_spelling(kind, written, stored):
    assert asking(kind).canonical(written) == stored


@pytest.mark.parametrize("kind", TYPES)
def test_an_empty_answer_is_refused(kind):
    with pytest.raises(ValueError, match="empty"):
        asking(kind).canonical(" \n")


@settings(derandomize=True, deadline=None, database=None)
@given(
    st.sampled_from(list(TYPES)),
    st.lists(st.sampled_from(["yes", "FILE", ">", " ", "2024-03-31", "$", "5", "ß"]), max_size=4),
)
def test_an_answer_compares_equal_to_its_stored_form(kind, pieces):
    field, written = asking(kind), "".join(pieces)
    try:
        stored = field.canonical(written)
    except ValueError:
        assert field.comparable(written) == written.casefold()
    else:
        assert field.canonical(stored) == stored
        assert field.comparable(stored) == field.comparable(written)


def test_a_rubric_survives_being_stored():
    rubric = Rubric(fields=[CLAIM, asking("date")], rules=[{"id": "r", "text": "Read it all."}])
    assert Rubric.model_validate_json(rubric.model_dump_json()) == rubric


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ({"fields": []}, "at least 1"),
        ({"fields": [CLAIM, CLAIM]}, "field id notice is used 2 times"),
        ({"fields": [CLAIM], "rules": [{"id": "r", "text": "x"}] * 2}, "rule id r is used 2"),
        ({"fields": [CLAIM | {"depends_on": ["gone"]}]}, "there is no field gone"),
        ({"fields": [CLAIM], "rules": [{"id": "r", "text": "x", "fields": ["gone"]}]}, "no field"),
    ],
)
def test_a_rubric_whose_references_do_not_resolve_is_refused(written, message):
    with pytest.raises(ValueError, match=message):
        Rubric(**written)


def test_a_rule_governs_the_fields_it_names_or_else_all():
    rules = [{"id": "all", "text": "x"}, {"id": "one", "text": "x", "fields": ["notice"]}]
    rubric = Rubric(fields=[CLAIM, asking("date")], rules=rules)
    assert [rule.id for rule in rubric.rules_for("notice")] == ["all", "one"]
    assert [rule.id for rule in rubric.rules_for("asked")] == ["all"]
    assert rubric.field("asked").type == "date"
    with pytest.raises(KeyError):
        rubric.field("gone")
