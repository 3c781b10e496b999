from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from metis_review.rules.authority import Action
from metis_review.rules.settlement import (
    Basis,
    Need,
    Opinion,
    Response,
    Settled,
    Stakes,
    next_step,
)
from pipeline.tags import Severity

ANSWERS = st.frozensets(st.sampled_from("abc"), min_size=1)
OPINION = st.builds(
    Opinion,
    reviewer=st.integers(1, 3),
    duty=st.sampled_from([Action.VERIFY, Action.SECOND, Action.ADJUDICATE]),
    response=st.sampled_from([r for r in Response if r != Response.UNRESOLVED]),
    answer=ANSWERS,
    changed=st.booleans(),
    decides_up_to=st.sampled_from(Severity),
)
OPINIONS = st.lists(OPINION, max_size=4)
STAKES = st.builds(
    Stakes,
    severity=st.sampled_from(Severity),
    machine_answers=ANSWERS,
    gold=st.none() | ANSWERS,
    sampled=st.booleans(),
)


@given(STAKES)
def test_machines_alone_never_settle_a_question(stakes):
    assert next_step([], stakes, Action.VERIFY) == Need(Action.VERIFY, "nobody has answered")


@given(OPINIONS, OPINION, STAKES)
def test_outside_my_scope_counts_for_nothing(opinions, other, stakes):
    declined = replace(other, response=Response.OUT_OF_SCOPE)

    step = next_step([*opinions, declined], stakes, Action.VERIFY)

    assert step == next_step(opinions, stakes, Action.VERIFY)


@given(OPINIONS, STAKES)
def test_without_a_ruling_it_takes_unanimity_and_enough_authority(opinions, stakes):
    peers = [o for o in opinions if o.duty != Action.ADJUDICATE]

    step = next_step(peers, stakes, Action.VERIFY)

    if isinstance(step, Settled):
        counted = [peer for peer in peers if peer.response != Response.OUT_OF_SCOPE]
        assert {(p.response, p.answer) for p in counted} == {(step.by.response, step.by.answer)}
        assert step.by.response in (Response.ANSWER, Response.DEFECTIVE)
        assert step.by.decides_up_to.rank >= stakes.severity.rank


@given(ANSWERS, st.booleans(), STAKES)
def test_one_reviewer_is_enough_exactly_when_nothing_calls_for_a_second(answer, changed, stakes):
    opinion = Opinion(1, Action.VERIFY, Response.ANSWER, answer, changed, Severity.CRITICAL)
    serious = stakes.severity in (Severity.HIGH, Severity.CRITICAL)
    calls = [
        changed,
        stakes.sampled,
        stakes.gold not in (None, answer),
        serious and not stakes.machine_answers <= answer,
    ]

    step = next_step([opinion], stakes, Action.VERIFY)

    assert (step.duty == Action.SECOND) if any(calls) else (step == Settled(Basis.SINGLE, opinion))


def test_a_correction_after_a_ruling_goes_back_to_the_adjudicator():
    peer = Opinion(1, Action.VERIFY, Response.ANSWER, frozenset("a"))
    ruling = Opinion(2, Action.ADJUDICATE, Response.ANSWER, frozenset("b"))

    assert next_step([peer, ruling], Stakes(), Action.VERIFY) == Settled(Basis.ADJUDICATED, ruling)
    assert next_step([ruling, peer], Stakes(), Action.VERIFY).duty == Action.ADJUDICATE
