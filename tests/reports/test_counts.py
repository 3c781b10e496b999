from threading import Event, Thread

import pytest
from django.db import connection, transaction

from metis_review.database import locks
from metis_review.records.models import Wall
from metis_review.reports import counts as counting
from metis_review.reports.counts import counts
from metis_review.runs.models import Signal
from tests.firm import Firm


@pytest.fixture(autouse=True)
def _counted_once(monkeypatch):
    monkeypatch.setattr(counting, "MOST_COUNTED_AGAIN", 0)


def signals_and_decisions(actor):
    found = counts(actor)
    return found["signals"], found["decisions"]


def test_counts_are_exact_straight_after_each_change(firm):
    firm.ask("a", "b")
    assert signals_and_decisions(firm.operator) == (2, 0)

    firm.answer("paralegal", "supported", key="a")
    firm.ask("c")
    assert [signals_and_decisions(firm.operator) for _ in range(2)] == [(3, 1), (3, 1)]

    Wall.objects.create(member=firm.member("developer"), matter=firm.record("a").matter)
    assert signals_and_decisions(firm.actor("developer")) == (2, 0)
    assert signals_and_decisions(firm.operator) == (3, 1)


def test_a_signal_that_commits_after_a_later_one_is_still_counted(committed):
    firm = Firm()
    firm.ask("a")
    early, written, counted = Signal.objects.get(project=firm.project), Event(), Event()

    def write_slowly():
        with transaction.atomic():
            locks.take_records(firm.project.pk, [early.record_id])
            Signal.objects.create(
                **early.same_case(), attempt_id=early.attempt_id, kind=early.kind, tags=[]
            )
            written.set()
            counted.wait(30)
        connection.close()

    writer = Thread(target=write_slowly)
    writer.start()
    written.wait(30)
    firm.ask("b")
    before = counts(firm.operator)["signals"]
    counted.set()
    writer.join()

    assert (before, counts(firm.operator)["signals"]) == (2, 3)


def test_home_says_that_its_counts_leave_out_variants(firm):
    assert "These leave out variants" in firm.client("paralegal").get(firm.url("home")).text
