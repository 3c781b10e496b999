"""Can this team close every kind of question?"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from metis_review.rules.authority import Action, Grant, Scope, grant_for
from pipeline.tags import Severity

Able = Callable[[Action], set[str]]


@dataclass(frozen=True)
class Kind:
    name: str
    severity: Severity
    duties: tuple[Action, ...]
    remedy: str

    def can_close(self, able: Able) -> bool:
        if Action.SECOND in self.duties:
            # Whoever answers first, someone else must be left.
            seconds = able(Action.SECOND)
            if not all(seconds - {first} for first in able(Action.VERIFY)):
                return False
        return all(map(able, self.duties))


KINDS = (
    Kind("Routine questions", Severity.HIGH, (Action.VERIFY,), "Invite a paralegal or an attorney"),
    Kind(
        "Second opinions",
        Severity.HIGH,
        (Action.VERIFY, Action.SECOND),
        "These take two different people. Invite another paralegal or attorney",
    ),
    Kind(
        "Critical questions",
        Severity.CRITICAL,
        (Action.VERIFY, Action.SECOND, Action.ADJUDICATE),
        "These take an attorney and one other reviewer. Invite whoever is missing",
    ),
    Kind("Disputes", Severity.HIGH, (Action.ADJUDICATE,), "Invite an attorney"),
    Kind(
        "Unclear rules (boundaries)",
        Severity.CRITICAL,
        (Action.SET_BOUNDARY,),
        "Invite an attorney",
    ),
    Kind(
        "Applying a rule to a batch",
        Severity.HIGH,
        (Action.APPLY_RULE,),
        "Invite a paralegal or an attorney",
    ),
)


@dataclass(frozen=True)
class Finding:
    kind: Kind
    people: list[str]  # who has a part in closing them
    gaps: list[Scope]  # where they cannot be closed
    nowhere: bool


def check_team(team: Mapping[str, Sequence[Grant]], scopes: Sequence[Scope]) -> list[Finding]:
    """`team` gives the grants that each person holds today, by name."""
    return [_check(kind, team, scopes) for kind in KINDS]


def _check(kind: Kind, team: Mapping[str, Sequence[Grant]], scopes: Sequence[Scope]) -> Finding:
    def able_in(scope: Scope) -> Able:
        at_stake = replace(scope, severity=kind.severity)
        return lambda duty: {name for name, held in team.items() if grant_for(held, duty, at_stake)}

    gaps = [scope for scope in scopes if not kind.can_close(able_in(scope))]
    people = {name for scope in scopes for duty in kind.duties for name in able_in(scope)(duty)}
    return Finding(kind, sorted(people), gaps, nowhere=len(gaps) == len(scopes))
