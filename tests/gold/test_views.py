from datetime import timedelta
from itertools import cycle

import pytest
from django.utils import timezone

from metis_review.gold.actions.freezing import take_snapshot
from metis_review.records.models import Wall
from metis_review.reports import figures
from metis_review.reviews.statements import Findings
from metis_review.workflows.asking import request_review
from tests.firm import FIELD


@pytest.fixture
def revised(firm):
    """Snapshot 1 has r1 and r2. By snapshot 2, r1 is revised and r3 added."""
    firm.add_records("r1", "r2", {"id": "r3", "text": "A heliotrope."})
    firm.add_labels(*({"record": key, "label": "supported"} for key in ("r1", "r2")))
    firm.add_outputs(*({"record": key, "label": "supported"} for key in ("r1", "r2")))
    take_snapshot(firm.operator, "First")
    later = ({"record": key, "label": "contradicted"} for key in ("r1", "r3"))
    firm.add_labels(*later, new_version=True)
    take_snapshot(firm.operator, "Second")
    firm.work()


def get(firm, name, *address, **query):
    return firm.client(name).get(firm.url(*address), query)


def listed(firm, name="developer", **query):
    return sorted(each.record.key for each in get(firm, name, "gold", **query).context["page"])


def scores(firm, number):
    by_kind = get(firm, "developer", "snapshot", number).context["figures"].value.by_kind
    return {line.candidate: dict(line.counts) for line in by_kind["feature"]}


def test_gold_is_filtered_by_record_field_answer_kind_and_snapshot(firm, revised):
    for query, expected in [
        ({"q": "r2"}, ["r2"]),
        ({"q": "heliotrope"}, ["r3"]),
        ({"field": "written"}, []),
        ({"answer": "supported"}, ["r2"]),
        ({"answer": "supported", "snapshot": 1}, ["r1", "r2"]),
        ({"kind": "revised"}, ["r1"]),
        ({"kind": "imported"}, ["r1", "r2", "r3"]),
        ({"kind": "decided"}, []),
        ({"kind": "quarantined"}, []),
    ]:
        assert listed(firm, **query) == expected, query


def test_a_label_that_is_asked_again_shows_nowhere_to_someone_who_may_be_asked(firm, revised):
    record = firm.record("r1")
    firm.client("developer").post(firm.url("ask", record.pk, FIELD), {"reason": "A doubt."})

    assert listed(firm, "paralegal", answer="contradicted") == ["r3"]
    for address in (("label", record.pk, FIELD), ("snapshot", 2)):
        assert "contradicted" in get(firm, "developer", *address).text.lower()
        assert "contradicted" not in get(firm, "paralegal", *address).text.lower()


def test_a_label_shows_its_history_its_snapshots_and_the_scores_that_it_changed(firm, revised):
    address = ("label", firm.record("r1").pk, FIELD)
    response = get(firm, "developer", *address)

    assert [[s.number for s in c.snapshots] for c in response.context["chapters"]] == [[2], [1]]
    assert "Imported: A test" in response.text
    assert "agent was right, and is now wrong" in response.text
    assert "agent was right" not in get(firm, "paralegal", *address).text


def test_a_wall_hides_a_label_and_its_differences(firm, revised):
    record = firm.record("r1")
    Wall.objects.create(member=firm.member("attorney"), matter=record.matter)

    assert get(firm, "attorney", "label", record.pk, FIELD).status_code == 404
    assert get(firm, "attorney", "snapshot", 2).context["counts"]["revised"] == "0"


def test_old_scores_still_show_under_the_old_snapshot(firm, revised):
    assert scores(firm, 1) == {"agent": {"right": 2, "cases": 2}}
    assert scores(firm, 2) == {"agent": {"right": 1, "wrong": 1, "not_run": 1, "cases": 3}}


def test_an_answer_finds_its_labels_on_every_field_and_page_and_among_several(firm):
    keys = [f"r{n:02}" for n in range(60)]
    firm.add_records(*keys)
    kinds = cycle(
        [
            {"label": "supported"},
            {"label": "supported", "field": "written"},
            {"allowed": ["contradicted", "supported"]},
        ]
    )
    firm.add_labels(*({"record": key} | kind for key, kind in zip(keys, kinds, strict=False)))

    pages = [listed(firm, answer="supported", page=number) for number in (1, 2)]

    assert (len(pages[0]), sorted(pages[0] + pages[1])) == (50, keys)
    assert listed(firm, answer="insufficient") == []


@pytest.mark.parametrize("most_at_once", [2500, 1])
def test_a_later_candidate_is_scored_under_an_old_snapshot(
    firm, revised, monkeypatch, most_at_once
):
    monkeypatch.setattr(figures, "MOST_ROWS_AT_ONCE", most_at_once)
    firm.add_outputs({"record": "r1", "label": "contradicted"}, candidate="next")
    firm.member("developer")
    firm.work()

    first = get(firm, "developer", "snapshot", 1).text
    firm.work()

    assert ("The worker is counting" in first) == (most_at_once == 1)
    assert scores(firm, 1)["next"] == {"wrong": 1, "not_run": 1, "cases": 2}


def test_differences_are_the_same_from_either_snapshot(firm, revised):
    for address, query in ((2, {}), (1, {"other": 2}), (1, {})):
        context = get(firm, "auditor", "snapshot", address, **query).context
        assert context["counts"] == {"revised": "1", "added": "1", "expired": "0"}
        assert [(a.said, b.said) for a, b in context["rows"]] == [("supported", "contradicted")]


def test_expiry_is_a_difference_and_two_versions_of_a_new_case_are_one(firm, monkeypatch):
    tomorrow = timezone.localdate() + timedelta(1)
    firm.ask("r1", "r2")
    firm.answer("paralegal", "supported", key="r1", findings=Findings(expires_on=tomorrow))
    firm.client("attorney").post(firm.url("snapshots"), {"name": "First"})
    firm.answer("paralegal", "supported", key="r2")
    request_review(firm.operator, firm.record("r2"), FIELD, "A doubt.")
    firm.answer("paralegal-2", "supported", key="r2")

    monkeypatch.setattr(timezone, "localdate", lambda: tomorrow)

    since = get(firm, "attorney", "snapshots").context["since"]
    assert since == {"revised": "0", "added": "1", "expired": "1"}
