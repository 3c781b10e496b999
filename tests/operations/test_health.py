import json
from datetime import timedelta

from django.db import connections
from django.utils import timezone

from metis_review.home import Home
from metis_review.operations.doctor import examine
from metis_review.reports.holds import holds
from metis_review.work import heartbeats
from metis_review.work.actions import owe
from metis_review.work.models import Heartbeat
from metis_review.work.queries import failed, outstanding
from tests.stack import metis


def test_a_worker_is_healthy_only_while_it_is_heard_from(db, client):
    heartbeats.beat()
    assert client.get("/health/ready").json() == {"ok": True, "database": True, "redis": True}
    assert client.get("/health/worker").status_code == 200

    Heartbeat.objects.update(seen_at=timezone.now() - timedelta(minutes=1))

    assert client.get("/health/worker").status_code == 503


def test_the_hold_leads_to_the_failed_jobs_and_one_kind_can_be_retried(firm):
    for kind in ("index", "tally"):
        owe(firm.project.pk, kind)
    outstanding(firm.project.pk).update(failed=True, error="ValueError")
    admin = firm.client("admin")
    (hold,) = (each for each in holds(firm.operator) if each.cause == "work failed")
    assert "Update the search index" in admin.get(hold.url).text

    admin.post(firm.url("retry_work"), {"kind": "index"})

    assert outstanding(firm.project.pk).filter(kind="index").exists()
    assert failed(firm.project.pk).filter(kind="tally").exists()


def test_the_doctor_finds_a_safeguard_that_was_switched_off(committed):
    def faults():
        return {each.name for each in examine() if each.result == "fail"} - {"worker"}

    def switch(how):
        change = f"{how} TRIGGER USER, {how} ROW LEVEL SECURITY"
        connections["owner"].cursor().execute(f"ALTER TABLE reviews_judgment {change}")

    assert faults() == set()
    switch("DISABLE")
    try:
        assert faults() == {"sealing", "insert only"}
    finally:
        switch("ENABLE")


def test_the_doctor_says_what_to_do_when_nothing_runs(tmp_path):
    done = metis(Home(tmp_path / "home"), "doctor", "--json")

    last = json.loads(done.stdout)["checks"][-1]
    assert (done.returncode, last["name"], last["result"]) == (1, "database", "fail")
    assert "metis up" in last["detail"]
