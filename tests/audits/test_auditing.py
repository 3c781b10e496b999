import pytest

from metis_review.audits.actions.auditing import close_audit, start_audit
from metis_review.audits.models import AuditResult
from metis_review.errors import BadInputError, NotAllowedError
from metis_review.gold.queries import valid_gold
from metis_review.stats.drawing import draw
from tests.admitting import FIELDS, audit, go_live, label_all, label_next, records, version


def found(started):
    return AuditResult.objects.get(audit=started).content


def test_the_stored_seed_and_frame_give_the_same_draw_again(firm):
    firm.add_records(*records("d", 5))
    go_live(firm, 20)

    started = audit(firm, 8)

    frame = [(f"p{number}", field) for number in range(20) for field in FIELDS]
    again = {frame[pick.position] for pick in draw({"": 40}, 8, started.seed)}
    assert set(started.labelling.cases.values_list("record__key", "field")) == again
    assert set(started.labelling.cases.values_list("probability", flat=True)) == {0.2}


def test_a_stratified_audit_weighs_each_case_by_its_chance(firm):
    go_live(firm, 18, doc_type="lease")
    go_live(firm, 2, wrong=lambda *_: True, prefix="q", doc_type="order")
    started = audit(firm, 8, strata="doc_type", evenly=True)

    label_all(firm)

    assert found(started)["outcomes"]["wrong"] == 4
    assert found(started)["estimate"]["worst"] == pytest.approx(0.1)
    sample = firm.client("auditor").get(firm.url("audit_sample", started.pk)).getvalue()
    assert sample.count(b'"order",1') == 4


def test_more_strata_than_cases_are_pooled_so_that_every_case_has_a_chance(firm):
    for kind in "abcd":
        go_live(firm, 1, prefix=kind, doc_type=kind)

    strata = audit(firm, 2, strata="doc_type").frame.strata

    assert sorted(stratum["cases"] for stratum in strata) == [2, 6]


def test_unanswered_and_unresolved_cases_stay_in_at_both_extremes(firm):
    go_live(firm, 2)
    started = audit(firm, 4)
    label_next(firm, "paralegal", ":defective")
    label_next(firm, "paralegal")
    label_next(firm, "attorney", ":defective")
    label_next(firm, "attorney", ":unresolved")

    close_audit(firm.actor("custodian"), started)
    firm.work()

    rate = found(started)["estimate"]
    assert (rate["cases"], rate["unknown"], rate["best"], rate["worst"]) == (4, 3, 0, 0.75)


def test_no_figure_is_shown_until_the_end_and_then_its_labels_serve_as_gold(firm):
    go_live(firm, 2, wrong=lambda number, _: number == 0)
    started = audit(firm, 4)
    client, url = firm.client("paralegal"), firm.url("audit", started.pk)
    label_next(firm, "paralegal")
    firm.work()
    assert "What it found" not in client.get(url).text

    label_all(firm)

    assert "50.0%" in client.get(url).text
    assert valid_gold(firm.operator).count() == 4


def test_an_audit_needs_authority_live_records_and_the_end_of_the_last_one(firm):
    go_live(firm, 2)
    with pytest.raises(NotAllowedError):
        start_audit(firm.actor("developer"), version(firm), 2)
    audit(firm, 2)
    with pytest.raises(BadInputError, match="under way"):
        audit(firm, 2)
    label_all(firm)
    with pytest.raises(BadInputError, match="no new production records"):
        audit(firm, 2, only_new=True)
