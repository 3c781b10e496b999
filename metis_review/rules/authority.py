"""Who may do what. The matrix is a list of grants, and it denies whatever it does not grant."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import date
from enum import StrEnum
from typing import Self

import pydantic

from pipeline.tags import Severity


class Role(StrEnum):
    PARALEGAL = "paralegal"
    ATTORNEY = "attorney"
    DEVELOPER = "developer"
    CUSTODIAN = "custodian"
    ADMIN = "admin"
    AUDITOR = "auditor"


class Action(StrEnum):
    VERIFY = "verify"
    SECOND = "second"
    APPLY_RULE = "apply_rule"
    ADJUDICATE = "adjudicate"
    SET_BOUNDARY = "set_boundary"
    ASK = "ask"
    IMPORT_LABELS = "import_labels"
    FREEZE_GOLD = "freeze_gold"
    IMPORT_RECORDS = "import_records"
    SEAL = "seal"
    AUDIT = "audit"
    RELEASE = "release"
    RUN = "run"
    STUDY = "study"
    READ_RECORDS = "read_records"
    READ_RESULTS = "read_results"
    READ_DECISIONS = "read_decisions"
    READ_LEDGER = "read_ledger"
    MANAGE_PEOPLE = "manage_people"
    MANAGE_POLICY = "manage_policy"

    @property
    def phrase(self) -> str:
        """Completes “You may …”."""
        return PHRASES[self]


PHRASES = {
    Action.VERIFY: "answer a question",
    Action.SECOND: "give a second opinion",
    Action.APPLY_RULE: "apply an approved rule to a batch",
    Action.ADJUDICATE: "adjudicate a dispute",
    Action.SET_BOUNDARY: "approve a rule or a rubric",
    Action.ASK: "question a label or write a test case",
    Action.IMPORT_LABELS: "import people's labels as gold",
    Action.FREEZE_GOLD: "take a snapshot of gold",
    Action.IMPORT_RECORDS: "import records",
    Action.SEAL: "seal matters and run admission",
    Action.AUDIT: "draw and close audits",
    Action.RELEASE: "register a plan, sign off or revoke a release",
    Action.RUN: "register and run candidates",
    Action.STUDY: "run and read studies of the queue",
    Action.READ_RECORDS: "read records",
    Action.READ_RESULTS: "read runs and results",
    Action.READ_DECISIONS: "read decisions and gold",
    Action.READ_LEDGER: "read the ledger",
    Action.MANAGE_PEOPLE: "manage people, authority and walls",
    Action.MANAGE_POLICY: "edit policy and providers",
}

# Only these concern one case, so only their grants can be narrowed by scope and severity.
JUDGING = frozenset(
    {Action.VERIFY, Action.SECOND, Action.APPLY_RULE, Action.ADJUDICATE, Action.SET_BOUNDARY}
)
# No matrix can give these to the people whose work is being judged.
NEVER_FOR_DEVELOPERS = JUDGING | {
    Action.IMPORT_LABELS,
    Action.SEAL,
    Action.AUDIT,
    Action.RELEASE,
    Action.MANAGE_POLICY,
}
# Any of these opens the pages of releases and audits, which hold only aggregates.
READS_RELEASES = (
    Action.READ_RESULTS,
    Action.READ_LEDGER,
    Action.SEAL,
    Action.AUDIT,
    Action.RELEASE,
)


@dataclass(frozen=True)
class Person:
    id: int
    roles: Collection[str]


@dataclass(frozen=True)
class Scope:
    """What is at stake in one question."""

    field: str
    jurisdiction: str = ""
    tags: Collection[str] = ()
    severity: Severity = Severity.LOW


class Grant(pydantic.BaseModel):
    """An empty list of jurisdictions, fields or tags means all of them."""

    model_config = pydantic.ConfigDict(frozen=True, extra="forbid")

    action: Action
    role: Role | None = None
    person: int | None = None
    jurisdictions: tuple[str, ...] = ()
    fields: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    up_to: Severity = Severity.CRITICAL
    valid_from: date | None = None
    valid_until: date | None = None

    @pydantic.model_validator(mode="after")
    def _makes_sense(self) -> Self:
        if (self.role is None) == (self.person is None):
            raise ValueError("a grant is for either a role or a person")
        if self.role == Role.DEVELOPER and self.action in NEVER_FOR_DEVELOPERS:
            raise ValueError(f"developers may never {self.action.phrase}")
        if self.is_narrowed and self.action not in JUDGING:
            raise ValueError(f"the right to {self.action.phrase} has no scope or severity")
        if self.valid_from and self.valid_until and self.valid_until < self.valid_from:
            raise ValueError("the grant ends before it starts")
        return self

    @property
    def is_narrowed(self) -> bool:
        scoped = self.jurisdictions or self.fields or self.tags
        return bool(scoped) or self.up_to != Severity.CRITICAL

    def covers(self, scope: Scope) -> bool:
        jurisdictions = [name.lower() for name in self.jurisdictions]
        return (
            scope.severity.rank <= self.up_to.rank
            and (not self.fields or scope.field in self.fields)
            and (not jurisdictions or scope.jurisdiction.lower() in jurisdictions)
            and (not self.tags or any(tag in self.tags for tag in scope.tags))
        )


def grants_held(matrix: Iterable[Grant], person: Person, today: date) -> list[Grant]:
    only_develops = set(person.roles) == {Role.DEVELOPER}
    return [
        grant
        for grant in matrix
        if (grant.person == person.id or grant.role in person.roles)
        and (grant.valid_from or today) <= today <= (grant.valid_until or today)
        and not (only_develops and grant.action in NEVER_FOR_DEVELOPERS)
    ]


def grant_for(held: Iterable[Grant], action: Action, scope: Scope | None = None) -> Grant | None:
    """The widest grant that allows the action. With no scope: that allows it anywhere."""
    fitting = (g for g in held if g.action == action and (scope is None or g.covers(scope)))
    return max(fitting, key=lambda grant: grant.up_to.rank, default=None)


def _grants(role: Role, *actions: Action, up_to: Severity = Severity.CRITICAL) -> list[Grant]:
    return [Grant(role=role, action=action, up_to=up_to) for action in actions]


_READING = (Action.READ_RECORDS, Action.READ_RESULTS, Action.READ_DECISIONS)

DEFAULT_MATRIX = (
    *_grants(Role.PARALEGAL, Action.VERIFY, Action.APPLY_RULE, up_to=Severity.HIGH),
    # At any severity, so that a team with one attorney still gets two judgments.
    *_grants(Role.PARALEGAL, Action.SECOND, Action.ASK, *_READING),
    *_grants(Role.ATTORNEY, *sorted(JUDGING), Action.ASK, *_READING),
    *_grants(Role.ATTORNEY, Action.IMPORT_LABELS, Action.FREEZE_GOLD),
    *_grants(Role.ATTORNEY, Action.AUDIT, Action.RELEASE),
    *_grants(Role.DEVELOPER, Action.RUN, Action.IMPORT_RECORDS, Action.ASK, *_READING),
    *_grants(Role.ATTORNEY, Action.STUDY),
    *_grants(Role.DEVELOPER, Action.STUDY),
    *_grants(Role.CUSTODIAN, Action.IMPORT_RECORDS, Action.SEAL, Action.AUDIT, Action.READ_RECORDS),
    *_grants(Role.ADMIN, Action.MANAGE_PEOPLE, Action.MANAGE_POLICY),
    *_grants(Role.AUDITOR, Action.READ_DECISIONS, Action.READ_LEDGER),
)
