from datetime import timedelta
from threading import Event

import pytest
import time_machine
from django.utils import timezone

from metis_review.jobs import pacing
from metis_review.work import lanes


@pytest.mark.parametrize(
    ("busy", "took", "rest"), [(False, 0.5, 2), (False, 100, 3), (True, 0.5, 20), (True, 100, 30)]
)
def test_a_pass_rests_long_only_while_people_are_busy(monkeypatch, busy, took, rest):
    clock, owed = [0], []
    monkeypatch.setattr(pacing, "_last_pass", {})
    monkeypatch.setattr(pacing.time, "monotonic", lambda: clock[0])
    monkeypatch.setattr(pacing, "people_are_busy", lambda: busy)

    def take(project_id):
        clock[0] += took

    pacing.timed("pass", take)(1)
    for after in (rest - 0.1, rest):
        clock[0] = took + after
        pacing.when_rested("pass", lambda after=after: owed.append(after))

    assert owed == [rest]


def test_only_peoples_recent_work_makes_them_busy(firm, monkeypatch):
    monkeypatch.setattr(pacing, "BUSY_ENTRIES", 4)
    with time_machine.travel(timezone.now() + timedelta(days=1), tick=False) as clock:
        firm.ask("a")
        assert not pacing.people_are_busy()

        firm.answer("paralegal", "supported")
        assert pacing.people_are_busy()

        clock.shift(pacing.BUSY_WITHIN)
        assert not pacing.people_are_busy()


def test_bulk_work_gives_way_only_while_a_pass_is_under_way_and_nothing_else_waits():
    lanes.give_way()  # to any earlier test's pass
    ended, asked = Event(), []
    lanes.give_way(until=lambda: asked.append("idle"))

    lanes.enter(ended.wait, urgent=True)
    lanes.give_way(until=lambda: asked.append("busy") or len(asked) == 2)
    ended.set()

    assert asked == ["busy", "busy"]


def test_the_controller_has_a_lane_while_lengthy_work_fills_the_others():
    lanes.give_way()  # to any earlier test's pass
    ended, crowded_in, passed = Event(), Event(), Event()
    try:
        for _ in range(lanes.LANES):
            lanes.enter(ended.wait)
        lanes.enter(crowded_in.set)
        lanes.enter(passed.set, urgent=True)

        assert passed.wait(30)
        assert not crowded_in.is_set()
    finally:
        ended.set()
