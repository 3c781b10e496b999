"""Four versions, a fortnight apart, and what the team has to show for each."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import timedelta
from itertools import pairwise

import time_machine

from benchmarks.workload.reviewers import WORKING_DAYS
from benchmarks.workload.team import Team
from benchmarks.workload.world import MISTAKEN_SHARE, World
from metis_review.escalations.queries import inquiries_of
from metis_review.reports.holds import holds
from metis_review.reports.who_can import who_can
from metis_review.reviews.queries import week_start
from metis_review.rules.gates import Result, verdict

WEEKS = 2


@dataclass
class Fortnight:
    version: str
    minutes: Counter = field(default_factory=Counter)  # required, optional, admission
    weeks: list = field(default_factory=list)  # each person's minutes in each
    ready_on: int | None = None  # the first working day on which no gate held
    verdict: str = ""
    endings: Counter = field(default_factory=Counter)
    holds_met: set = field(default_factory=set)
    faults: list = field(default_factory=list)


def simulate(seed):
    # Ahead of the database's own clock, so that no lease seems to have run out.
    monday = week_start() + timedelta(weeks=1, hours=9)
    with time_machine.travel(monday - timedelta(days=1)) as clock:
        team = Team(World(seed), clock)
        for number, version in enumerate(MISTAKEN_SHARE):
            is_last = number == len(MISTAKEN_SHARE) - 1
            yield _live(team, version, monday + timedelta(weeks=WEEKS * number), is_last)


def faults_in(fortnights):
    for each in fortnights:
        yield from (f"{each.version}: {fault}" for fault in each.faults)
    for earlier, later in pairwise(fortnights):
        before, after = earlier.minutes["required"], later.minutes["required"]
        if after >= before:
            yield f"{later.version} needs {after} minutes, and {earlier.version} needed {before}."


def _live(team, version, monday, is_for_release):
    found = Fortnight(version)
    team.clock.move_to(monday - timedelta(hours=1))
    team.bring_out(version)
    for week in range(WEEKS):
        for day in range(WORKING_DAYS):
            team.clock.move_to(monday + timedelta(weeks=week, days=day))
            _note_holds(team, found)
            team.work_a_day()
            if is_for_release:
                team.move_the_release_on()
            if not found.ready_on:
                gates = team.gates()
                found.verdict = verdict(gates).value
                if not (held := [gate.reason for gate in gates if gate.result is Result.HOLD]):
                    found.ready_on = week * WORKING_DAYS + day + 1
        _close_the_week(team, found)
    team.run_what_is_needed()  # or a hold from the last afternoon would have had no chance
    found.endings = Counter(each.stage for each in inquiries_of(team.versions[-1]))
    found.faults += [f"Never lifted: {hold.what}" for hold in holds(team.firm.operator)]
    found.faults += [f"Out of time: {reason}" for reason in held]
    if is_for_release and not team.was_scored:
        found.faults.append(f"No admission was scored. {' '.join(gate.reason for gate in gates)}")
    return found


def _note_holds(team, found):
    operator = team.firm.operator
    for hold in holds(operator):
        found.holds_met.add(str(hold.cause))
        # Its remedy is a sixth person, or more authority than these five were given.
        if hold.cause == "no qualified reviewer" or not who_can(operator, hold.lifted_by):
            found.faults.append(f"None of them can lift: {hold.what}")
        if hold.cause == "review overdue":
            found.faults.append(f"Out of time: {hold.what}")


def _close_the_week(team, found):
    found.weeks.append({person.name: person.spent.total() for person in team.reviewers})
    for person in team.reviewers:
        if person.spent.total() > person.weekly_minutes:
            found.faults.append(f"The {person.name} worked {person.spent.total()} minutes a week.")
        found.minutes += person.spent
        person.spent.clear()
