from collections import Counter

from benchmarks.workload.contracts import RIGHTS
from benchmarks.workload.fortnights import Fortnight, faults_in
from benchmarks.workload.world import MISTAKEN_SHARE, World


def test_the_simulation_fails_a_version_that_needs_no_fewer_minutes_than_the_last():
    needs = {"v1": 900, "v2": 300, "v3": 300}
    fortnights = [Fortnight(name, Counter(required=minutes)) for name, minutes in needs.items()]

    assert list(faults_in(fortnights)) == ["v3 needs 300 minutes, and v2 needed 300."]


def test_each_scripted_version_errs_less_than_the_last_and_none_is_perfect():
    world = World(0)
    cases = [(key, field) for key in world.contracts for field in RIGHTS]

    errors = [
        sum(world.output(version, *case)["label"] != world.wording(*case).label for case in cases)
        for version in MISTAKEN_SHARE
    ]

    assert errors[0] > errors[1] > errors[2] > errors[3] > 0
