from datetime import date

from metis_review.reviews.models import Lane
from metis_review.reviews.statements import Findings
from metis_review.workflows.asking import request_review
from tests.crawl import crawl
from tests.firm import FIELD

FINDINGS = Findings(
    rejected_interpretation="That writing is sending.",
    prohibited_inference="That the Tenant read it.",
    unresolved_facts="Who signed.",
    follow_up_tests="Remove the courier.",
    jurisdiction="Ontario",
    applies_from=date(2020, 1, 2),
    applies_until=date(2030, 3, 4),
    expires_on=date(2099, 5, 6),
    tags=("missingness",),
)


def page_of(firm, version, name="auditor"):
    return " ".join(firm.client(name).get(firm.url("decision", version.decision_id)).text.split())


def adjudicated(firm):
    firm.ask("r1")
    firm.answer("paralegal", "insufficient", note="Blue heron.")
    firm.answer("paralegal-2", "contradicted")
    return firm.answer("attorney", "supported", lane=Lane.ADJUDICATION, findings=FINDINGS)


def test_the_page_holds_every_part_of_the_record(firm):
    page = page_of(firm, adjudicated(firm))

    for part in (
        *(value for _, value in FINDINGS if isinstance(value, str)),
        *("Notice was delivered.", "Silence is not a denial.", "Version 1", "6 May 2099"),
        *("From 2 Jan 2020 until 4 Mar 2030", "Gave the second judgment", "Blue heron."),
        *("<strong>Attorney</strong>", "under authority version 1", "one attorney's ruling"),
    ):
        assert part in page


def test_someone_who_may_yet_judge_sees_the_roles_but_not_who_said_what(firm):
    page = page_of(firm, adjudicated(firm), "paralegal-3")

    assert "<strong>Paralegal</strong>" in page
    assert "Blue heron." not in page
    assert firm.username("paralegal-2") not in page


def test_a_superseded_decision_and_its_successor_name_each_other(firm):
    firm.ask("r1")
    first = firm.answer("paralegal", "supported")
    request_review(firm.operator, firm.record("r1"), FIELD, "A doubt.")
    second = firm.answer("paralegal-2", "supported")

    assert f">decision {second.decision_id}</a> on" in page_of(firm, first)
    assert f">Decision {first.decision_id}</a>" in page_of(firm, second)
    assert "one attorney" not in page_of(firm, second)


def test_an_imported_label_supersedes_a_decision_too(firm):
    firm.ask("r1")
    decided = firm.answer("paralegal", "supported")
    assert "when it was in force" in page_of(firm, decided)

    firm.add_labels({"record": "r1", "label": "contradicted"}, new_version=True)

    assert "when it was superseded" in page_of(firm, decided)
    assert ">superseded</span>" in firm.client("auditor").get(firm.url("decisions")).text


def test_no_link_on_a_decision_leads_an_auditor_to_a_refusal(firm):
    firm.ask("r1")
    version = firm.answer("paralegal", "supported")

    assert firm.url("decision", version.decision_id) in crawl(firm, "auditor")
