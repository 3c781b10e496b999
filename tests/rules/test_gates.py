from dataclasses import fields, is_dataclass, replace

from hypothesis import given
from hypothesis import strategies as st

from metis_review.rules.gate_evidence import (
    Accountability,
    Admission,
    Completeness,
    Evidence,
    Regression,
    Slice,
    Tally,
)
from metis_review.rules.gates import (
    admission,
    development_check,
    release_check,
    slices,
    verdict,
)
from metis_review.stats.estimates import Estimate, estimate
from metis_review.stats.samples import losses
from tests.stats.samples import one_case_each, with_differences

EQUAL, WORSE, BETTER, FEW = (
    estimate(with_differences(values), 0.05)
    for values in ([0] * 70, [1] * 10, [-0.3] * 70, [0] * 5)
)
CLEAR = Tally(3, 3)
PASSING = Evidence(
    Completeness(Tally(0), CLEAR, CLEAR),
    Regression(CLEAR, CLEAR, CLEAR),
    (Slice("Leases", 0.05, 10, EQUAL), Slice("Notices", 0.05, 5, FEW, needs_bound=False)),
    Admission(0.05, EQUAL, serious_limit=0.05, serious=EQUAL),
    Accountability("a", "a", "a", CLEAR, has_rollback_plan=True),
)


def test_empty_evidence_holds_every_gate_and_says_what_to_do():
    found = release_check(Evidence())
    assert [gate.result for gate in found] == ["hold"] * 5
    assert all(gate.reason and gate.next_step for gate in found)
    assert verdict([]) == "hold"
    nothing = Tally(0)
    empty = Evidence(Completeness(*[nothing] * 3), Regression(*[nothing] * 3))
    assert [gate.result for gate in development_check(empty)] == ["hold"] * 2


def test_complete_evidence_passes():
    assert [gate.result for gate in release_check(PASSING)] == ["pass"] * 5
    assert development_check(PASSING) == release_check(PASSING)[:2]


def test_a_better_average_cannot_make_up_for_a_failed_slice():
    evidence = replace(
        PASSING,
        slices=(Slice("Empty", 0.05, 1), Slice("Notices", 0.05, 10, WORSE)),
        admission=Admission(0.05, BETTER),
    )
    found = release_check(evidence)
    assert (found[3].result, verdict(found)) == ("pass", "fail")
    assert found[2].reason.startswith("Notices: at least")


def test_a_small_or_empty_slice_holds():
    empty = estimate(with_differences([]), 0.05)
    for part in (Slice("x", 0.9, 6, FEW), Slice("x", 1, 0, empty)):
        assert slices([part]).result == "hold"


def test_admission_fails_only_when_the_lower_bound_is_past_the_margin():
    results = [admission(Admission(0.05, found)).result for found in (EQUAL, FEW, WORSE)]
    assert results == ["pass", "hold", "fail"]
    assert admission(Admission(0.05, EQUAL, is_void=True)).result == "hold"


def test_an_improvement_is_claimed_only_past_the_registered_benefit():
    assert Admission(0.05, BETTER, benefit=0.02).shows_improvement
    assert not Admission(0.05, BETTER, benefit=0.02, is_void=True).shows_improvement
    assert "not shown" in admission(Admission(0.05, EQUAL, benefit=0.02)).reason


def test_a_first_release_must_meet_an_absolute_bound():
    found = estimate(losses(one_case_each(60), dict.fromkeys(range(60), 0.1)), 0.05)
    results = [
        admission(Admission(bound, found, is_first_release=True)).result
        for bound in (0.2, 0.11, 0.05)
    ]
    assert results == ["pass", "hold", "fail"]


def with_less(value):
    """Every way to take away one piece of evidence. What a plan requires is not evidence."""
    if isinstance(value, Tally):
        yield None
        yield from (
            replace(value, **{n: getattr(value, n) - 1})
            for n in ("passed", "failed")
            if getattr(value, n)
        )
    elif isinstance(value, Estimate):
        yield None
        yield replace(value, lower=-1, best=-1, worst=1, upper=1)
    elif isinstance(value, Slice):
        yield from (replace(value, estimate=less) for less in with_less(value.estimate))
    elif isinstance(value, tuple):
        for n, part in enumerate(value):
            yield from ((*value[:n], less, *value[n + 1 :]) for less in with_less(part))
    elif is_dataclass(value):
        for name in {field.name for field in fields(value)} - {"is_void"}:
            yield from (replace(value, **{name: x}) for x in with_less(getattr(value, name)))
    elif value and isinstance(value, bool | str):
        yield type(value)()


def test_nothing_can_be_taken_from_a_pass_without_making_it_a_hold():
    assert {verdict(release_check(less)) for less in with_less(PASSING)} == {"hold"}


SMALL = st.integers(0, 2)
TALLIES = st.just(CLEAR) | st.builds(
    lambda passed, failed, missing, tolerated: Tally(
        passed + failed + missing, passed, failed, tolerated
    ),
    *[SMALL] * 4,
)
ESTIMATES = st.sampled_from([EQUAL, WORSE, BETTER, FEW, None])
LIMIT = st.just(0.05)
DIGESTS, FLAGS = st.sampled_from(["a", "b", ""]), st.booleans()


@given(
    st.builds(
        Evidence,
        st.builds(Completeness, *[TALLIES] * 3),
        st.builds(Regression, *[TALLIES] * 3),
        st.tuples(*[st.builds(Slice, st.just("x"), st.just(0.05), SMALL, ESTIMATES, FLAGS)] * 2),
        st.builds(Admission, LIMIT, ESTIMATES, FLAGS, st.none(), FLAGS, LIMIT, ESTIMATES),
        st.builds(Accountability, *[DIGESTS] * 3, TALLIES, FLAGS),
    )
)
def test_taking_evidence_away_never_makes_a_pass(evidence):
    before = release_check(evidence)
    for less in with_less(evidence):
        for was, now in zip(before, release_check(less), strict=True):
            assert now.result != "pass" or was.result == "pass"
