from datetime import date, timedelta

import pytest
from django.utils import timezone

from metis_review.records.models import Wall
from metis_review.reviews.statements import Findings
from metis_review.search import finding
from metis_review.search.indexing import index_new_decisions, unindexed_decisions
from metis_review.workflows.asking import request_review
from tests.firm import FIELD


def search(firm, name="attorney", **query):
    return firm.client(name).get(firm.url("decisions"), query)


def hits(firm, name="attorney", **query):
    return [each.rationale for each in search(firm, name, **query).context["found"]]


@pytest.fixture(params=["indexed", "just decided"])
def decided(request, firm):
    limits = Findings(
        jurisdiction="Ontario",
        applies_from=date(2020, 1, 1),
        expires_on=timezone.localdate() + timedelta(1),
        prohibited_inference="That posting is receipt.",
        tags=("missingness",),
    )
    firm.ask("r1", "r2", "r3")
    firm.answer("paralegal", "supported", key="r1", note="Heron.", findings=limits)
    firm.answer("paralegal", "supported", key="r2", note="Plover.")
    request_review(firm.operator, firm.record("r2"), FIELD, "A doubt.")
    firm.answer("paralegal-2", "supported", key="r2", note="Ibis.")
    if request.param == "indexed":
        index_new_decisions()
        firm.work()
    assert unindexed_decisions(firm.operator).exists() == (request.param != "indexed")


def test_precedents_are_found_by_words_tag_rule_and_scope(firm, decided, monkeypatch):
    in_two_days = timezone.localdate() + timedelta(2)
    monkeypatch.setattr(timezone, "localdate", lambda: in_two_days)
    for query, expected in [
        ({}, ["Ibis.", "Plover.", "Heron."]),
        ({"q": "posted receipts"}, ["Heron."]),
        ({"q": '"notice was delivered" plover'}, ["Plover."]),
        ({"tag": "missingness"}, ["Heron."]),
        ({"rule": "silence"}, ["Heron."]),
        ({"rule": "since-removed"}, []),
        ({"field": "written"}, []),
        ({"jurisdiction": "ontario"}, ["Heron."]),
        ({"dated": "2019-12-31"}, ["Ibis.", "Plover."]),
        ({"state": "force"}, ["Ibis."]),
        ({"state": "superseded"}, ["Plover."]),
        ({"state": "expired"}, ["Heron."]),
    ]:
        assert hits(firm, **query) == expected, query
    assert ">superseded</span>" in search(firm, q="plover").text
    assert ">expired</span>" in search(firm, q="heron").text
    assert "badge warning" not in search(firm, q="ibis").text

    monkeypatch.setattr(finding, "PAGE_SIZE", 2)
    assert hits(firm, start=search(firm).context["found"].resume) == ["Heron."]


def test_a_search_tells_nothing_of_a_walled_matter_or_a_case_that_is_asked_again(firm, decided):
    Wall.objects.create(member=firm.member("attorney"), matter=firm.record("r2").matter)
    request_review(firm.operator, firm.record("r1"), FIELD, "A doubt.")

    assert hits(firm) == hits(firm, q="heron") == hits(firm, q="ibis") == []
    assert hits(firm, "auditor", q="heron") == ["Heron."]
