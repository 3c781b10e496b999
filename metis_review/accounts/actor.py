from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any, Self, TypeVar, cast
from uuid import UUID

from django.db.models import QuerySet
from django.utils import timezone

from metis_review.accounts.models import (
    AuthorityVersion,
    Membership,
    PolicyVersion,
    Project,
    Version,
)
from metis_review.database.prepared import prepared
from metis_review.errors import NotAllowedError
from metis_review.ledger.models import ActorKind
from metis_review.ledger.recording import Fact
from metis_review.rules.authority import JUDGING, Action, Grant, Scope, grant_for, grants_held
from metis_review.rules.policy import Policy

T = TypeVar("T")
V = TypeVar("V", bound=Version)

# The command line and the worker act for whoever runs the machine, who has no legal authority.
MACHINE_GRANTS = [Grant(action=action, person=0) for action in Action if action not in JUDGING]


def newest_salt(kind: type[Version], project_id: Any) -> QuerySet[Any, tuple[UUID]]:
    """The salt names a version even across a restore, which may reuse its id."""
    versions = kind._default_manager.filter(project_id=project_id).order_by("-number")
    return versions.values_list("salt")[:1]


@prepared
def _newest(kind: type[Version], *, project_id: int) -> QuerySet[Any, tuple[UUID]]:
    return newest_salt(kind, project_id)


@lru_cache(maxsize=64)
def _version(kind: type[Version], project_id: int, salt: UUID) -> Any:
    """A version never changes, so a process parses it once."""
    return kind._default_manager.get(project_id=project_id, salt=salt)


@dataclass(frozen=True, eq=False)
class Actor:
    """Whoever is acting in a project. It remembers what it loads, so make one for each request."""

    project: Project
    kind: ActorKind
    member: Membership | None = None
    simulated: bool = False  # a script is playing this person, and their judgments say so
    _memory: dict[Hashable, Any] = field(default_factory=dict, init=False, compare=False)

    @classmethod
    def person(cls, member: Membership, *, simulated: bool = False) -> Self:
        return cls(member.project, ActorKind.PERSON, member, simulated)

    @classmethod
    def operator(cls, project: Project) -> Self:
        return cls(project, ActorKind.OPERATOR)

    @classmethod
    def system(cls, project: Project) -> Self:
        return cls(project, ActorKind.SYSTEM)

    def __eq__(self, other: object) -> bool:
        """The same person with the same authority, whose prepared queries are thus the same."""
        return isinstance(other, Actor) and self._standing == other._standing

    def __hash__(self) -> int:
        return hash(self._standing)

    @cached_property
    def _standing(self) -> Hashable:
        member = self.member
        who = member and (member.pk, member.active, member.in_trial, *member.roles)
        return self.authority.salt, self.kind, who, timezone.localdate()

    @property
    def project_id(self) -> int:
        return self.project.pk

    @property
    def user_id(self) -> int | None:
        return self.member.user_id if self.member else None

    @property
    def means(self) -> dict[str, Fact]:
        """What each of their ledger entries says of how they acted."""
        return {}

    @property
    def reviewer(self) -> Membership:
        if self.member is None:
            raise NotAllowedError("Only a person who has signed in can do that.")
        return self.member

    def in_force(self, kind: type[V], salt: UUID | None = None) -> V:
        """Whoever has just read the newest version's salt can save a query by giving it."""

        def load() -> V:
            newest = salt or _newest(kind, project_id=self.project_id)[0][0]
            return cast(V, _version(kind, self.project_id, newest))

        return self.remember(kind, load)

    @property
    def authority(self) -> AuthorityVersion:
        return self.in_force(AuthorityVersion)

    @property
    def policy(self) -> Policy:
        return self.in_force(PolicyVersion).policy

    @cached_property
    def grants(self) -> list[Grant]:
        if self.member is None:
            return MACHINE_GRANTS
        if not self.member.active:
            return []
        return grants_held(self.authority.grants, self.member.person, timezone.localdate())

    @cached_property
    def actions(self) -> frozenset[Action]:
        """What they may do in at least some scope. In templates: `"run" in actor.actions`."""
        return frozenset(grant.action for grant in self.grants)

    @property
    def judges(self) -> bool:
        return bool(self.actions & JUDGING)

    def remember(self, key: Hashable, load: Callable[[], T]) -> T:
        """Loads something once for each request."""
        if key not in self._memory:
            self._memory[key] = load()
        return cast(T, self._memory[key])

    def forget(self, key: Hashable) -> None:
        self._memory.pop(key, None)

    def may(self, action: Action, scope: Scope | None = None) -> bool:
        return grant_for(self.grants, action, scope) is not None

    def require(self, action: Action, scope: Scope | None = None) -> Grant:
        if grant := grant_for(self.grants, action, scope):
            return grant
        here = " in this scope" if action in self.actions else ""
        raise NotAllowedError(
            f"You have no authority to {action.phrase}{here}. The project's admin can grant it."
        )
