from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from metis_review.escalations.actions import directing
from metis_review.rules.escalation.terms import End
from metis_review.runs.access import access_candidate
from metis_review.stats.intervals import Rate
from metis_review.study import track_record as module
from metis_review.study.track_record import track_record
from tests import admitting
from tests.escalations import scene
from tests.firm import FIELD
from tests.reports.reading import text_of_page


def so_far(firm):
    return track_record(firm.operator, Q())


def try_version(firm, name, says):
    scene.add_answers(firm, says, name)
    firm.work()
    scene.answer_what_is_needed(firm, says, name)
    for question in scene.required(firm):
        scene.decide(firm, question.record.key)
    firm.work()


def accept(firm, name):
    found = scene.inquiry(firm, candidate=name)
    directing.sign(firm.actor("attorney"), found, End.ACCEPTED, "Read.", seen=found.steps_taken)


def test_a_failure_is_followed_from_its_copies_to_a_repair_that_does_not_last(firm):
    scene.add_records(firm)
    scene.add_gold(firm)
    try_version(firm, "agent", scene.faulty)
    first = scene.inquiry(firm)
    took = first.dispositions.latest("id").created_at - first.steps.get(number=1).created_at
    assert so_far(firm).resolution == (Rate(1, 1), took, None)

    try_version(firm, "fix", scene.truth)
    accept(firm, "fix")
    assert (len(so_far(firm).repairs), so_far(firm).recurrence) == (1, Rate(0, 0))
    try_version(firm, "next", scene.truth)
    accept(firm, "next")
    assert (len(so_far(firm).repairs), so_far(firm).recurrence) == (1, Rate(0, 1))
    try_version(firm, "worse", scene.faulty)

    assert (so_far(firm).recurrence, so_far(firm).transfer) == (Rate(1, 1), Rate(1, 1))
    page = text_of_page(firm.client("attorney").get(firm.url("track_record")))
    assert "Delivery: missingness fix came back in worse" in page
    assert "worse" not in text_of_page(firm.client("custodian").get(firm.url("track_record")))


def test_accepting_a_defect_is_no_repair_and_an_incident_undoes_one(firm):
    scene.confirmed(firm)
    try_version(firm, "same", scene.faulty)
    accept(firm, "same")
    assert so_far(firm).repairs == []
    try_version(firm, "fix", scene.truth)
    accept(firm, "fix")

    fix = access_candidate(firm.operator, "fix")
    directing.report_incident(
        firm.operator, "gap-1", FIELD, fix, "missingness", "Seen.", answer="contradicted"
    )
    firm.work()

    (repair,) = so_far(firm).repairs
    assert repair.came_back_in.candidate == repair.repair.candidate == fix


def test_open_escalations_count_as_waiting_and_only_within_the_dates(firm, monkeypatch):
    firm.ask("a")
    firm.ask("a", field="written")
    client, tomorrow = firm.client("developer"), timezone.localdate() + timedelta(1)

    assert "Not yet Resolved 0 of 2" in text_of_page(client.get(firm.url("track_record")))
    assert "No escalation was opened" in client.get(firm.url("track_record", since=tomorrow)).text
    monkeypatch.setattr(module, "MOST_ESCALATIONS", 1)
    assert "Only the latest" in client.get(firm.url("track_record")).text


def test_every_nomination_is_listed_and_a_release_has_its_delay(firm):
    admitting.develop(firm)
    admitting.register(firm)
    firm.add_outputs({"record": "d0", "label": "supported"}, candidate="shelved")
    admitting.nominate(firm, "shelved")
    admitting.admit(firm)
    admitting.sign(firm)
    firm.work()

    record = so_far(firm)

    outcomes = [(each.outcome, each.batches) for each in record.attempts]
    assert outcomes == [("released", 1), ("not released: never committed", 0)]
    signed = admitting.check(firm).manifest.created_at
    assert signed - record.attempts[0].wait.took < record.attempts[1].nomination.created_at
    saved = firm.client("attorney").get(firm.url("download_track_record")).json()
    assert (saved["release"]["count"], saved["release"]["total"]) == (1, 2)
