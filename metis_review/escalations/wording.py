"""An escalation in plain words: what it is doing, what has happened, and who can move it on."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import NamedTuple

from metis_review.escalations.models import Step
from metis_review.rules.authority import Action
from metis_review.rules.escalation import events, machine
from metis_review.rules.escalation.state import State
from metis_review.rules.escalation.terms import End, Hold, Scope, Stage


class Remedy(NamedTuple):
    what: str  # completes “It …”
    how: str
    lifted_by: Action
    page: str = ""  # where; by default on the escalation's own page


REMEDIES = {
    Hold.CRITICAL: Remedy(
        "has a critical signal, so the version cannot be released",
        "Read the evidence, and sign how it ends.",
        Action.ADJUDICATE,
    ),
    Hold.CONTEXT: Remedy(
        "cannot run the agent", "Mend the cause, then let it try again.", Action.RUN
    ),
    Hold.BUDGET: Remedy(
        "has spent its budget", "Give it another, or run its cases yourself.", Action.RUN
    ),
    Hold.OUTPUTS: Remedy(
        "waits for the agent's answers",
        "Download the records that it needs, and import the answers.",
        Action.RUN,
    ),
    Hold.BOUNDARY: Remedy(
        "waits for an unclear rule to be settled",
        "Word a rule, or decide without one.",
        Action.SET_BOUNDARY,
        "boundaries",
    ),
    Hold.NO_REVIEWER: Remedy(
        "has a question that nobody may answer",
        "Grant someone that authority, or invite a reviewer.",
        Action.MANAGE_PEOPLE,
        "authority",
    ),
    Hold.OVERDUE: Remedy(
        "has a question that is overdue", "Answer what is required.", Action.VERIFY, "inbox"
    ),
    Hold.TOO_FEW: Remedy(
        "has too few records to go on",
        "Run the version on more records, or have an admin lower the policy's numbers.",
        Action.RUN,
    ),
}

STAGES = {
    Stage.QUEUED: "It waits its turn. Only a few escalations are under way at once.",
    Stage.GATHERING: "The agent is answering its cases.",
    Stage.REVIEW: "People are answering its questions, a few at a time.",
    Stage.SIGNATURE: "The evidence is complete. An attorney has to say how it ends.",
    End.INVALID_TEST: "The signal was a false alarm, the test was faulty, or another tag names it.",
    End.CONFIRMED: "This version has the defect.",
    End.ACCEPTED: "An attorney accepted this behaviour on these cases. That is no release.",
    End.REJECTED_REPAIR: "The repair did not remove the defect.",
    End.UNRESOLVED: "Nobody could settle it, so it holds a release.",
}

# Beside each ending that an attorney may sign.
SIGNING = {
    End.INVALID_TEST: "a false alarm, or a faulty test",
    End.CONFIRMED: "this version has it, and later ones must answer for it",
    End.ACCEPTED: "the behaviour is tolerable on these cases",
    End.REJECTED_REPAIR: "the repair did not remove it",
    End.UNRESOLVED: "it cannot be settled, and holds a release",
}

SCOPES = {
    Scope.E0: "The case is put to the agent again, checked, and shown to a person.",
    Scope.E1: "Small edits to several matters show what sets the failure off.",
    Scope.E2: "Real records with the same answer are compared with others.",
    Scope.E3: "Gold, adjacent tags, dependent fields and sealed records, at the release gates.",
}


class Happening(NamedTuple):
    at: datetime
    words: str


def timeline(steps: Iterable[Step]) -> Iterator[Happening]:
    """By replaying the steps. Those that only changed a count are left out."""
    before = State()
    for step in steps:
        after = machine.step(before, step.event)
        yield from (Happening(step.created_at, each) for each in _news(before, step.event, after))
        before = after


def _news(before: State, event: events.Event, after: State) -> Iterator[str]:
    if isinstance(event, events.Signalled):
        yield f"{'An incident' if event.incident else 'A signal'} of {event.severity} severity."
    if after.repair > before.repair:
        yield "This version was proposed as a repair."
    if after.started > before.started:
        yield "Started."
    if before.evidence and isinstance(event, events.Observed):
        stale = before.evidence.basis != event.evidence.basis
        yield from ["The rubric or the policy changed, so it was weighed again."] * stale
    if before.end and not after.end:
        yield "Reopened."
    if after.unstable > before.unstable:
        yield "The agent answered the same case differently."
    for scope, because in after.widenings[len(before.widenings) :]:
        yield f"Widened to {scope.words.lower()} ({scope.name}): {because}."
    for hold in after.holds:
        if hold not in before.holds:
            yield f"Held: it {REMEDIES[hold].what}."
    if before.holds and not (after.holds or after.end):
        yield "The hold was lifted."
    if after.end and (after.end, after.signed) != (before.end, before.signed):
        yield f"{'Signed' if after.signed else 'Ended'} as {after.end}."
