import pytest
from django.db import DatabaseError, transaction

from metis_review.records.models import OTHER_PARENTS, Partition, Record, Wall
from metis_review.reports.counts import counts
from metis_review.reports.exports import Selection, export
from metis_review.reports.newest import newest
from metis_review.runs.scope import matter_records
from metis_review.variants.models import Variant
from metis_review.variants.queries import expectation
from metis_review.workflows.asking import request_review
from pipeline.variants.catalog import TRANSFORMATIONS
from tests.firm import FIELD, text_of
from tests.variants.seeds import family, label

EDITED = text_of("r").replace("A courier delivered", "Nobody delivered")


def write(firm, name="paralegal", key="r", **changes):
    given = {"text": EDITED, "questions": [FIELD], "note": "blue heron", "effect": "differs"}
    url = firm.url("write_test_case", firm.record(key).pk)
    return firm.client(name).post(url, given | changes, follow=True)


def newest_variant(firm):
    return Variant.objects.filter(project=firm.project).latest("id")


def test_a_test_case_written_by_hand_is_provisional_until_someone_else_has_judged_it(firm):
    firm.add_records("r")
    firm.add_labels({"record": "r", "label": "supported"})
    firm.member("paralegal-2")
    assert "<ins>Nobody</ins>" in write(firm).text
    variant = newest_variant(firm)
    assert expectation(variant).provisional
    assert firm.offered("paralegal") == []
    assert "blue heron" not in firm.client("paralegal-2").get(firm.url("variants")).text
    closed = firm.client("paralegal-2").get(firm.url("variant", variant.record_id))
    assert "Look anyway" in closed.text
    assert "blue heron" not in closed.text
    firm.answer("paralegal-2", "contradicted")
    expected = expectation(variant)
    assert (expected.allowed, expected.provisional) == (("contradicted",), False)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"text": text_of("r") + "\r\n"}, "same as the record"),
        ({"text": " "}, "needs some text"),
        ({"text": "a\0b"}, "Null characters"),
        ({"questions": []}, "Choose at least one"),
        ({"questions": ["other"]}, "valid choice"),
    ],
)
def test_a_bad_edit_is_refused_and_what_was_typed_is_kept(firm, changes, message):
    firm.add_records("r")
    page = write(firm, **changes).text
    assert message in page
    assert "blue heron" in page
    assert firm.export("variants") == []


def test_sending_an_edit_twice_makes_one_test_case(firm):
    firm.add_records("r")
    write(firm, impossible="on")
    assert "already the test case" in write(firm).text
    (row,) = firm.export("variants")
    assert (row["parents"], row["contract"], row["validity"]) == (["r"], "directional", "invalid")


def test_line_ends_that_the_browser_changed_are_no_edit(firm):
    firm.add_records({"id": "r", "text": "One.\r\nTwo.\nThree.\rFour.\n"})
    write(firm, text="One.\r\nTwo.\r\nThree.\r\nFive.\r\n")
    assert newest_variant(firm).record.text == "One.\r\nTwo.\nThree.\rFive.\n"


def test_a_variant_of_a_variant_shows_its_whole_lineage(firm):
    firm.add_records("r")
    write(firm, "developer")
    first = newest_variant(firm).record
    page = write(firm, "developer", first.key, text=EDITED + " More.").text
    assert firm.url("variant", first.pk) in page
    assert firm.url("record", firm.record("r").pk) in page


def test_a_test_case_can_join_records_of_one_matter_and_then_stands_for_them_all(firm):
    in_matter = ({"id": k, "text": f"Paper {k}.", "matter": "m"} for k in ("r", "rider", "third"))
    firm.add_records(*in_matter, "stranger")
    client, parent = firm.client("developer"), firm.record("r").pk
    url = firm.url("write_test_case", parent, join=firm.record("rider").pk)
    text = client.get(url).context["form"].initial["text"]
    given = {"text": text, "questions": [FIELD], "note": "A rider.", "effect": "unknown"}

    client.post(url, given)
    page = write(firm, "developer", newest_variant(firm).record.key, text=f"{text} More.").text

    assert text == "Paper r.\n\nPaper rider."
    assert [row["parents"][1:] for row in firm.export("variants")] == [["rider"], ["rider"]]
    assert firm.url("record", firm.record("rider").pk) in page
    document = newest_variant(firm).record.document()
    assert [each.id for each in matter_records(firm.project.pk, document)] == ["third"]
    foreign = firm.url("write_test_case", parent, join=firm.record("stranger").pk)
    assert "of the same matter" in client.get(foreign).text


def test_the_database_refuses_a_parent_from_another_matter(firm):
    firm.add_records("r", "stranger")
    parent = firm.record("r")
    place = {"project": firm.project, "matter": parent.matter}
    child = Record.objects.create(
        **place, key="v", text="V.", synthetic=True, metadata={OTHER_PARENTS: ["stranger"]}
    )

    with pytest.raises(DatabaseError, match="lies in the matter"), transaction.atomic():
        Variant.objects.create(
            **place, record=child, parent=parent, fields=[FIELD], effect="same", validity="valid"
        )


def test_only_those_who_may_ask_and_see_the_record_can_edit_it(firm):
    firm.add_records("r")
    write(firm, "developer")
    variant = newest_variant(firm)
    assert write(firm, "auditor").status_code == 403
    Wall.objects.create(member=firm.member("developer"), matter=variant.matter)
    walled = firm.client("developer")
    assert write(firm, "developer").status_code == 404
    assert walled.get(firm.url("variant", variant.record_id)).status_code == 404
    assert "courier" not in walled.get(firm.url("transformation", "embed-instruction")).text


def test_the_list_is_filtered_by_each_of_its_filters(firm):
    variants = family(firm)
    firm.work()
    client = firm.client("developer")

    def listed(**query):
        return list(client.get(firm.url("variants", **query)).context["page"])

    assert set(listed()) == set(listed(q="R0", field=FIELD, validity="valid")) != set()
    assert listed(made_by="remove-fact", q="notice") == [variants["remove-fact"]]
    assert listed(tag="overreach") == [variants["embed-instruction"]]
    for query in ({"q": "r1"}, {"field": "written"}, {"made_by": "hand"}, {"validity": "invalid"}):
        assert listed(**query) == []


def test_a_variants_page_sets_each_answer_against_what_is_expected(firm):
    variant = family(firm)["remove-fact"]
    label(firm)
    firm.add_outputs({"record": variant.record.key, "label": "contradicted"})
    url = firm.url("variant", variant.record_id)
    assert "not as expected" in firm.client("developer").get(url).text
    assert "contradicted" not in firm.client("paralegal").get(url).text.lower()


def test_an_edit_does_not_reveal_gold_that_is_being_asked_again(firm):
    firm.add_records("r")
    firm.add_labels({"record": "r", "label": "contradicted"})
    request_review(firm.operator, firm.record("r"), FIELD, "Check it.")
    assert "contradicted" not in write(firm, effect="same").text.lower()
    examples = firm.client("attorney").get(firm.url("transformation", "embed-instruction"))
    assert "contradicted" not in examples.text


def test_every_transformation_has_a_page_that_shows_no_sealed_text(firm):
    family(firm)
    label(firm)
    sealed = {"id": "s", "text": "Mr. Heron came prior to 10 May 2004."}
    firm.add_records(sealed, partition=Partition.SEALED)
    client = firm.client("attorney")
    for name in TRANSFORMATIONS:
        page = client.get(firm.url("transformation", name))
        assert page.status_code == 200
        assert "Heron" not in page.text


def test_home_asks_the_attorney_until_each_transformation_in_use_is_ruled_on(firm):
    def home(name):
        return firm.client(name).get(firm.url("home")).text

    assert "Approve a way" not in home("attorney")
    used = family(firm)
    assert "Approve a way" in home("attorney")
    assert "Approve a way" not in home("paralegal")
    for name in used:
        ruling = {"step": TRANSFORMATIONS[name].step, "withdraw": "", "reason": "Too loose."}
        assert (
            firm.client("paralegal").post(firm.url("transformation", name), ruling).status_code
            == 403
        )
        firm.client("attorney").post(firm.url("transformation", name), ruling)
    assert "Approve a way" not in home("attorney")


def test_an_approval_of_another_version_than_was_shown_is_refused(firm):
    ruling = {"step": "paraphrase@0", "approve": ""}
    page = firm.client("attorney").post(firm.url("transformation", "paraphrase"), ruling)
    assert "has changed" in page.text


def test_variants_never_enter_the_figures_of_real_records(firm):
    def figures():
        exports = [firm.export(kind) for kind in ("records", "outputs", "gold")]
        return counts(firm.operator), newest(firm.operator).by_kind, exports

    key = family(firm)["paraphrase"].record.key
    label(firm)
    firm.add_outputs({"record": "r0", "label": "supported"})
    before = figures()
    firm.add_labels({"record": key, "label": "supported"})
    firm.add_outputs({"record": key, "label": "contradicted"})
    firm.work()
    assert figures() == before
    assert (before[0]["records"], before[0]["gold"]) == (1, 1)
    for kind in ("outputs", "gold"):
        rows = export(firm.operator, kind, Selection(variants=True))
        assert {row["record"] for row in rows} == {"r0", key}
