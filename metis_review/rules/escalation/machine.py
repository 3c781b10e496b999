"""The transitions. The diagram in the docs is drawn from these tables."""

from collections.abc import Callable, Iterable
from functools import reduce
from typing import Any, NamedTuple

from metis_review.rules.escalation import events
from metis_review.rules.escalation.events import Event
from metis_review.rules.escalation.state import State
from metis_review.rules.escalation.terms import BATCH, DEFECTIVE, End, Finding, Part, Scope
from pipeline.tags import Severity, worst

E0, E1, E2, E3 = Scope


class Widening(NamedTuple):
    sources: tuple[Scope, ...]
    target: Scope
    because: str
    applies: Callable[[State], bool]


class Ending(NamedTuple):
    sources: tuple[Scope, ...]
    target: End
    because: str
    applies: Callable[[State], bool]


def _batch_is_in(state: State) -> bool:
    return state.answered(*BATCH) and not state.lacks_batch


WIDENINGS = (
    Widening((E0, E1, E2), E3, "a repair is proposed", lambda s: s.repair),
    Widening((E0, E1), E2, "the signal is critical", lambda s: s.critical),
    Widening((E0, E1), E2, "it happened on a real matter", lambda s: s.incident),
    Widening((E0, E1), E2, "the tag was severe or recurrent", lambda s: s.history),
    Widening((E0,), E1, "the failure comes and goes", lambda s: s.unstable),
    Widening((E0,), E1, "the signal stands", lambda s: s.answered(Part.LEAD) and not s.dismissed),
    Widening(
        (E1,), E2, "several matters have the defect", lambda s: _batch_is_in(s) and s.widespread
    ),
    Widening((E1,), E2, "a severe rule is broken", lambda s: _batch_is_in(s) and s.breaks_rule),
    Widening(
        (E2,),
        E3,
        "a later version behaves differently",
        lambda s: s.changed and s.complete and not s.has_defect,
    ),
)

# The controller ends only what people, gold or a check have settled. It accepts nothing.
ENDINGS = (
    Ending(
        (E0, E1),
        End.INVALID_TEST,
        "people or gold overruled the signal",
        lambda s: s.dismissed and not s.changed,
    ),
    Ending(
        (E3,),
        End.REJECTED_REPAIR,
        "the defect remains",
        lambda s: s.complete and s.has_defect and s.repair,
    ),
    Ending(
        (E1, E2, E3),
        End.CONFIRMED,
        "the evidence is complete and shows it",
        lambda s: s.complete and s.has_defect,
    ),
    Ending(
        (E1,),
        End.UNRESOLVED,
        "people left the first case unresolved",
        lambda s: s.complete and s.tally(Part.LEAD).count(Finding.UNRESOLVED) > 0,
    ),
)


def step(state: State, event: Event) -> State:
    return _ended(_widened(_noted(state, event)))


def replay(history: Iterable[Event]) -> State:
    return reduce(step, history, State())


def refusal(state: State, end: End) -> str | None:
    """Why a person may not sign this disposition."""
    if not state.evidence:
        return "No evidence has been gathered yet."
    if end == End.ACCEPTED and not state.complete:
        return "Behaviour can be accepted only when all the required evidence is in."
    if end in DEFECTIVE and not (state.has_defect or state.unstable or state.incident):
        return "No decision, gold or check has confirmed a defect yet."
    if end == End.REJECTED_REPAIR and not state.repair:
        return "No repair has been proposed for this version."
    if end == End.INVALID_TEST:
        if not state.answered(Part.LEAD) or state.tally(Part.LEAD).unreviewed:
            return (
                "The first case has to be answered and decided before the test is called invalid."
            )
        if state.unstable or state.changed or state.repair or (state.history and state.has_defect):
            return "This failure has been seen for real, so the test cannot be called invalid."
    return None


def ending(state: State) -> Ending | None:
    fitting = (each for each in ENDINGS if state.scope in each.sources and each.applies(state))
    return None if state.critical else next(fitting, None)


def _noted(state: State, event: Event) -> State:
    match event:
        case events.Started():
            return _with(state, started=True)
        case events.Signalled():
            return _signalled(state, event)
        case events.Inherited():
            state = _with(
                state,
                severity=worst([state.severity, event.severity]),
                history=state.history or event.history,
                changed=state.changed or event.changed,
            )
            return _widen(state, Scope(event.scope), "an earlier version needed as much")
        case events.RepairProposed():
            return _reopened(_with(state, repair=True, started=True))
        case events.Observed(evidence=evidence):
            state = _reopened(state) if _undermines(evidence, state) else state
            return _with(state, evidence=evidence, unstable=state.unstable or evidence.unstable)
        case events.Signed(end=end):
            return state if refusal(state, end) else _with(state, end=end, signed=True)


def _signalled(state: State, event: events.Signalled) -> State:
    urgent = event.incident or event.severity == Severity.CRITICAL
    # One more case of a confirmed defect is news only until real records have been checked.
    is_isolated = state.end == End.CONFIRMED and state.scope < E2
    news = urgent or (event.confirmed and (is_isolated or state.end == End.INVALID_TEST))
    if news or (state.end == End.ACCEPTED and event.severity.rank > state.severity.rank):
        state = _reopened(state)
    return _with(
        state,
        severity=worst([state.severity, event.severity]),
        incident=state.incident or event.incident,
        started=state.started or urgent,
    )


def _undermines(evidence: events.Evidence, state: State) -> bool:
    """A disposition rests on the evidence that it was signed over."""
    before = state.evidence
    return before is not None and (
        evidence.basis != before.basis
        or evidence.of(*Part).count(Finding.DEFECT) != before.of(*Part).count(Finding.DEFECT)
        or evidence.unstable > state.unstable
        or (state.end == End.ACCEPTED and not _with(state, evidence=evidence).complete)
    )


def _reopened(state: State) -> State:
    return _with(state, end=None, signed=False, evidence=None) if state.end else state


def _widened(state: State) -> State:
    for each in WIDENINGS:
        if state.scope in each.sources and each.applies(state):
            state = _widen(state, each.target, each.because)
    return state


def _widen(state: State, scope: Scope, because: str) -> State:
    if scope <= state.scope:
        return state
    return _with(_reopened(state), scope=scope, widenings=(*state.widenings, (scope, because)))


def _ended(state: State) -> State:
    if state.critical and state.end and not state.signed:
        return _reopened(state)
    found = None if state.end else ending(state)
    return _with(state, end=found.target) if found else state


def _with(state: State, **changes: Any) -> State:
    return state.model_copy(update=changes)
