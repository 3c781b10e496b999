import pytest

from metis_review.errors import BadInputError, NotAllowedError
from metis_review.formats.lines import RecordLine
from metis_review.records.actions import import_records
from metis_review.records.models import Wall
from metis_review.reviews.models import Lane
from metis_review.rubrics.queries import current_rubric
from metis_review.rules.authority import Action
from metis_review.rules.settlement import Response
from metis_review.work.queries import outstanding
from metis_review.workflows import previews
from metis_review.workflows.asking import request_review
from metis_review.workflows.boundaries import Reach, approve_rule, rule_on_the_case
from pipeline.rubric import Rule
from tests.firm import FIELD, lines

RULE = Rule(id="receipt", text="Only a signed receipt shows delivery.", fields=(FIELD,))
FORM = {"based_on": 1, "name": "Receipt", "text": RULE.text, "severity": "high", "tag": "rubric"}


@pytest.fixture
def unclear(firm):
    firm.add_records("g1", "g2")
    firm.add_labels(
        {"record": "g1", "label": "supported"}, {"record": "g2", "label": "contradicted"}
    )
    firm.ask("r1")
    assert firm.answer("paralegal", Response.AMBIGUOUS).duty == Action.SET_BOUNDARY
    return firm.question("r1")


def in_batch(firm):
    firm.work()
    return [q["record"] for q in firm.export("questions") if q["purpose"] == "rule"]


def test_a_rule_makes_a_rubric_version_and_asks_again_only_the_gold_it_reaches(firm, unclear):
    approve_rule(firm.actor("attorney"), RULE, Reach([FIELD], ["supported"]), [unclear], based_on=1)

    assert current_rubric(firm.operator).number == 2
    assert in_batch(firm) == ["r1", "g1"]
    assert len(firm.export("gold")) == 2


def test_approval_is_only_of_what_was_previewed(firm, unclear):
    client, url = firm.client("attorney"), firm.url("boundary", FIELD)
    preview = client.post(url, FORM)
    assert "<strong>2 gold labels</strong> and <strong>1 open question</strong>" in preview.text
    approve = {"approve": preview.context["previewed"]}

    client.post(url, FORM | approve | {"text": "Something else."})
    assert current_rubric(firm.operator).number == 1

    client.post(url, FORM | approve)
    assert in_batch(firm) == ["r1", "g1", "g2"]


def test_reading_the_reviewers_notes_keeps_a_half_worded_rule(firm, unclear):
    client, url = firm.client("attorney"), firm.url("boundary", FIELD)
    assert "See the record." not in client.get(url).text

    response = client.post(url, FORM | {"name": "", "answers": ["supported"], "notes": ""})

    assert "See the record." in response.text
    assert RULE.text in response.text
    assert response.context["form"]["answers"].value() == ["supported"]
    assert not response.context["form"].errors


def touched(firm, **narrowed):
    response = firm.client("attorney").post(firm.url("boundary", FIELD), FORM | narrowed)
    preview = response.context["touched"]
    return preview.labels, [version.record.key for version in preview.newest]


def test_a_preview_tells_nothing_of_a_walled_matter_though_the_rule_reaches_it(firm, unclear):
    assert touched(firm, words="File g1") == ("1", ["g1"])
    Wall.objects.create(member=firm.member("attorney"), matter=firm.record("g1").matter)

    assert touched(firm, words="File g1") == touched(firm, answers="supported") == ("0", [])
    approve_rule(firm.actor("attorney"), RULE, Reach([FIELD], words="File g1"), [], based_on=1)
    assert in_batch(firm) == ["g1"]


def test_narrowing_a_preview_by_answer_does_not_give_away_a_closed_label(firm, unclear):
    request_review(firm.operator, firm.record("g1"), FIELD, "A doubt.")

    assert touched(firm, answers="supported") == touched(firm, answers="insufficient")


def test_a_preview_reads_only_the_newest_labels_and_the_worker_all(firm, unclear, monkeypatch):
    monkeypatch.setattr(previews, "MOST_READ", 1)
    assert touched(firm) == ("1+", ["g2"])

    approve_rule(firm.actor("attorney"), RULE, Reach([FIELD]), [], based_on=1)
    (job,) = outstanding(firm.project.pk).filter(kind="review_again")
    firm.add_records("later")
    firm.add_labels({"record": "later", "label": "supported"})

    assert list(job.ids) == ["recheck_id"]
    assert in_batch(firm) == ["g1", "g2"]


def test_gold_on_a_replaced_version_of_a_record_is_not_asked_again(firm, unclear):
    newer = lines(RecordLine, [{"id": "g1", "text": "A second draft."}])
    import_records(firm.operator, newer, new_version=True)

    approve_rule(firm.actor("attorney"), RULE, Reach([FIELD]), [], based_on=1)

    assert in_batch(firm) == ["g2"]


def test_a_paralegal_cannot_approve_a_rule_and_nobody_undoes_a_newer_version(firm, unclear):
    with pytest.raises(NotAllowedError):
        approve_rule(firm.actor("paralegal"), RULE, Reach([FIELD]), [], based_on=1)
    with pytest.raises(BadInputError, match="while you were editing"):
        approve_rule(firm.actor("attorney"), RULE, Reach([FIELD]), [], based_on=0)


def test_an_attorney_can_decide_the_case_without_a_rule(firm, unclear):
    rule_on_the_case(firm.actor("attorney"), unclear)

    version = firm.answer("attorney", "insufficient", lane=Lane.ADJUDICATION)

    assert (version.allowed, version.rubric.number) == (["insufficient"], 1)


def test_a_batch_saves_good_rows_keeps_bad_ones_and_sends_exceptions_to_the_attorney(firm, unclear):
    approve_rule(firm.actor("attorney"), RULE, Reach([FIELD]), [unclear], based_on=1)
    firm.work()
    client, url = firm.client("paralegal-2"), firm.url("batch", field=FIELD, rule=RULE.id)
    client.get(url)
    good, exception, bad = (firm.question(key).pk for key in ("g1", "g2", "r1"))
    form = {
        "question": [good, exception, bad],
        f"{good}-answer": "supported",
        f"{good}-found_nothing": "on",
        f"{exception}-answer": ":exception",
        f"{exception}-note": "This one was served in court.",
        f"{bad}-answer": "supported",
        f"{bad}-note": "No evidence yet.",
    }

    page = client.post(url, form).text

    assert "Saved 2 answers" in page
    assert "Give your evidence" in page
    assert "No evidence yet." in page
    (decision,) = firm.export("decisions")
    assert (decision["record"], decision["rules"], decision["rubric_version"]) == (
        "g1",
        ["receipt"],
        2,
    )
    assert [q.pk for q in firm.offered("attorney", Lane.ADJUDICATION)] == [exception]


def test_a_batch_is_offered_only_to_someone_who_would_be_handed_it(firm, unclear):
    firm.member("paralegal-2")
    reach = Reach([FIELD], answers=["insufficient"])
    approve_rule(firm.actor("attorney"), RULE, reach, [unclear], based_on=1)
    firm.work()

    exposed, blind = (
        firm.client(name).get(firm.url("batches")).text for name in ("paralegal", "paralegal-2")
    )

    assert "Apply the rule" in blind
    assert "Apply the rule" not in exposed
    assert "Left to a teammate" in exposed


def test_a_dispute_that_another_attorney_has_open_is_not_offered(firm):
    firm.ask("r1")
    firm.answer("paralegal", "insufficient")
    firm.answer("paralegal-2", "contradicted")
    firm.offered("attorney-2", Lane.ADJUDICATION)

    assert "Left to a teammate" in firm.client("attorney").get(firm.url("disputes")).text
    assert "Left to a teammate" not in firm.client("attorney-2").get(firm.url("disputes")).text


def test_an_attorney_rules_on_a_group_of_like_disputes_down_one_list(firm):
    firm.ask("r1", "r2")
    for key in ("r1", "r2"):
        firm.answer("paralegal", "insufficient", key=key)
        firm.answer("paralegal-2", "contradicted", key=key)
    client = firm.client("attorney")
    assert "Delivery: contradicted / insufficient" in client.get(firm.url("disputes")).text
    url = firm.url("dispute_list", field=FIELD, dispute="contradicted / insufficient")
    ids = [question.id for question, _ in client.get(url).context["rows"]]

    rows = {
        f"{pk}-{k}": v
        for pk in ids
        for k, v in (("answer", "insufficient"), ("found_nothing", "on"))
    }
    client.post(url, rows | {"question": ids})

    assert [decision["basis"] for decision in firm.export("decisions")] == ["adjudicated"] * 2
