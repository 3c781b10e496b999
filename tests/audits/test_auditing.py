from collections import Counter

import pytest

from metis_review.audits import frames
from metis_review.audits.actions.auditing import close_audit, start_audit
from metis_review.audits.models import AuditResult
from metis_review.errors import BadInputError, NotAllowedError
from metis_review.gold.queries import valid_gold
from metis_review.records.models import Partition, Wall
from metis_review.releases.models import Revocation
from metis_review.reviews.models import Exposure
from metis_review.stats.drawing import draw
from tests.admitting import (
    FIELDS,
    WRONG,
    audit,
    cases,
    go_live,
    label_all,
    label_next,
    records,
    release,
    version,
)
from tests.firm import Firm
from tests.reports.reading import text_of_page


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


def in_matters(firm, matters=5, wrong=()):
    """Two records each. A wrong answer reverses the claim, which is serious."""
    live = [row | {"matter": f"m{n // 2}"} for n, row in enumerate(records("p", 2 * matters))]
    firm.add_records(*live, partition=Partition.PRODUCTION)
    rows = [
        row | {"label": "contradicted"} if row["record"] in wrong else row for row in cases(live)
    ]
    firm.add_outputs(*rows, candidate="new")
    return rows


def test_an_audit_by_matter_labels_every_case_of_each_drawn_matter(firm):
    in_matters(firm)

    started = audit(firm, 2, by_matter=True)

    again = {f"m{pick.position}": 4 for pick in draw({"": 5}, 2, started.seed)}
    assert Counter(started.labelling.cases.values_list("matter__key", flat=True)) == again
    assert set(started.labelling.cases.values_list("probability", flat=True)) == {0.4}
    with pytest.raises(BadInputError, match="several strata"):
        audit(firm, 2, by_matter=True, strata="field")


def test_a_matter_fails_once_however_many_of_its_cases_do_and_only_if_seriously(firm):
    in_matters(firm, 3, wrong=["p0", "p1"])
    go_live(firm, 1, wrong=lambda *_: True, prefix="mild")
    started = audit(firm, 9, by_matter=True)

    label_all(firm)

    serious = found(started)["serious"]
    assert (serious["matters"], serious["best"], serious["worst"]) == (4, 0.25, 0.25)
    assert (serious["lower"], serious["upper"]) == pytest.approx((0.0063, 0.8059), abs=1e-4)
    assert found(started)["estimate"]["worst"] == 0.5
    page = text_of_page(firm.client("auditor").get(firm.url("audit", started.pk)))
    assert "a serious failure in between 0.6% and 80.6% of the frame's 4 matters" in page
    assert "Where it failed" not in page


@pytest.mark.parametrize(
    ("grade", "share"), [("", (0, 0.5)), ("minor", (0, 0)), ("serious", (0.5, 0.5))]
)
def test_a_wrong_label_is_of_unknown_gravity_unless_a_labeller_graded_it(db, grade, share):
    kinds = {"id": FIELDS[0], "question": "Which court?", "labels": ["county", "high"]}
    firm = Firm({"name": "Courts", "fields": [kinds]})
    firm.add_records(*records("p", 2), partition=Partition.PRODUCTION)
    said = ({"record": "p0", "label": "county"}, {"record": "p1", "label": "high"})
    firm.add_outputs(*said, candidate="new")
    started = audit(firm, 2, by_matter=True)

    label_all(firm, answer="high", grade=grade)

    assert (found(started)["serious"]["best"], found(started)["serious"]["worst"]) == share
    page = firm.client("developer").get(firm.url("audit", started.pk)).text
    assert ("may be serious" in page) == (not grade)


def test_the_gravest_grade_stands_and_a_draft_keeps_it(firm):
    firm.set_policy(second_opinion_share=1)
    go_live(firm, 1, wrong=lambda *_: True)
    started, client = audit(firm, 1), firm.client("paralegal")
    drawn_id = client.get(firm.url("drawn")).context["question"].id
    typed = {"answer": "supported", "found_nothing": "on", "grade": "serious"}

    client.post(firm.url("label_draft", drawn_id), typed)
    assert 'aria-keyshortcuts="G" checked' in client.get(firm.url("drawn")).text
    client.post(firm.url("label_lock", drawn_id), typed)
    label_all(firm, "paralegal-2", grade="minor")

    assert [failure["serious"] for failure in found(started)["failures"]] == [True]


def test_someone_who_says_that_a_case_is_outside_their_scope_does_not_grade_it(firm):
    go_live(firm, 1, wrong=lambda *_: True)
    started = audit(firm, 1)

    label_next(firm, "paralegal", answer=":out_of_scope", grade="minor")
    label_all(firm, "paralegal-2")

    assert started.labelling.cases.get().graded_serious is None


def test_a_grade_never_lowers_what_the_policy_rates_serious(firm):
    go_live(firm, 1)
    started = audit(firm, 1)

    label_all(firm, answer="contradicted", grade="minor")

    assert [failure["serious"] for failure in found(started)["failures"]] == [True]


def test_a_forbidden_action_is_a_serious_failure_though_the_answer_is_right(firm):
    rows = cases(live := records("p", 1))
    firm.add_records(*live, partition=Partition.PRODUCTION)
    step = {"kind": "tool", "name": "send_email", "denied": "tool"}
    firm.add_outputs(rows[0] | {"trajectory": [step]}, rows[1], candidate="new")
    started = audit(firm, 1, by_matter=True)

    label_all(firm)

    assert (found(started)["estimate"]["worst"], found(started)["serious"]["best"]) == (0, 1)


def test_a_matter_with_an_unlabelled_case_counts_both_ways(firm):
    in_matters(firm, 2)
    started = audit(firm, 2, by_matter=True)
    for _ in range(7):
        label_next(firm, "paralegal")

    close_audit(firm.actor("custodian"), started)
    firm.work()

    assert (found(started)["serious"]["best"], found(started)["serious"]["worst"]) == (0, 0.5)


@pytest.mark.parametrize(("most", "drawn"), [(3, "frame's 0 matters"), (4, "Fewer were drawn")])
def test_matters_that_are_too_large_are_declared_outside_the_frame(firm, monkeypatch, most, drawn):
    monkeypatch.setattr(frames, "MOST_IN_A_MATTER", most)
    monkeypatch.setattr(frames, "MOST_IN_ALL_MATTERS", 8)
    in_matters(firm, 3)
    firm.add_records(*records("q", 3, matter="large"), partition=Partition.PRODUCTION)

    started = audit(firm, 3, by_matter=True)

    page = text_of_page(firm.client("auditor").get(firm.url("audit", started.pk)))
    assert drawn in page
    assert f"It leaves out {4 if most == 3 else 1} matter" in page
    assert started.labelling.cases.count() == (0 if most == 3 else 8)


def test_an_audit_shows_what_judges_missed_and_keeps_each_kind_of_doubt_apart(firm):
    firm.set_policy(second_opinion_share=1)
    rows = in_matters(firm, 1, wrong=["p0"])
    verdicts = ("reject", "accept", "accept", "accept")
    firm.add_ratings(
        *(
            {"record": row["record"], "field": row["field"], "verdict": said, "probability": 0.9}
            for row, said in zip(rows, verdicts, strict=True)
        ),
        candidate="new",
    )
    firm.add_outputs(
        rows[2] | {"repeat": 2}, rows[3] | {"repeat": 2, "label": WRONG}, candidate="new"
    )
    started = audit(firm, 4)
    label_all(firm)
    label_next(firm, "paralegal-2", WRONG)
    label_all(firm, "paralegal-2")
    label_all(firm, "attorney")

    page = text_of_page(firm.client("developer").get(firm.url("audit", started.pk)))

    assert found(started)["unflagged"]["best"] == 0.25
    assert page.count("nothing had flagged it") == 1
    assert "judge 4 1 of 2 50.0%" in page
    assert "90.0% 2 of 4" in page
    assert "differently on 1 of 2 cases" in page
    assert "differed on 1 of 4 cases" in page
    candidate = firm.client("developer").get(firm.url("candidate", version(firm).pk))
    assert "differently on 1 of 2 cases" in candidate.text


def test_failures_are_closed_to_a_reviewer_until_they_look_and_walls_still_hold(firm):
    in_matters(firm, 2, wrong=["p0", "p2"])
    started = audit(firm, 2, by_matter=True)
    client, url = firm.client("attorney"), firm.url("audit", started.pk)
    assert client.post(firm.url("open_audit_failures", started.pk)).status_code == 404
    label_all(firm)
    Wall.objects.create(member=firm.member("attorney"), matter=firm.record("p2").matter)
    closed = text_of_page(client.get(url))

    opened = text_of_page(client.post(firm.url("open_audit_failures", started.pk), follow=True))

    assert "2 cases are closed to you" in closed
    assert "p0 m0" not in closed
    assert "p0 m0 Delivery supported negation serious" in opened
    assert "p2 m1" not in opened
    assert Exposure.objects.filter(person=firm.member("attorney").user).count() == 2


def test_an_audit_by_matter_revokes_a_release_too(firm):
    manifest = release(firm).manifest
    go_live(firm, 8, wrong=lambda *_: True)
    audit(firm, 8, by_matter=True)

    label_all(firm)

    assert Revocation.objects.get(manifest=manifest).audit.by_matter
