"""Which partition each new matter goes to. Matters that depend on each other go together."""

import hashlib
import random
import secrets
from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from metis_review.accounts.actor import Actor
from metis_review.errors import BadInputError, NotAllowedError
from metis_review.formats import limits
from metis_review.records.models import Matter, Partition, Sealing
from metis_review.rules.authority import Action


@dataclass(frozen=True)
class Draw:
    share: float
    seed: int
    attestation: str  # who has seen these matters before, in the custodian's words

    @classmethod
    def of(cls, share: float, seed: int | None = None, attestation: str = "") -> Self:
        if not 0 < share <= 1:
            raise BadInputError("The share to seal is more than 0 and at most 1, such as 0.3.")
        if seed is not None and not 0 <= seed <= limits.INTEGER:
            raise BadInputError(f"The seed is a whole number from 0 to {limits.INTEGER:,}.")
        return cls(share, secrets.randbelow(10**9) if seed is None else seed, attestation.strip())


def draw_for(
    actor: Actor, partition: str | None, share: float | None, seed: int | None, attestation: str
) -> Draw | None:
    """The draw that an import asks for, or the policy's if it names neither share nor partition."""
    if share is None and partition is None and actor.policy.sealed_share:
        share = actor.policy.sealed_share
        if not actor.may(Action.SEAL):
            raise NotAllowedError(
                f"This project seals {share:.0%} of its new matters, and you may not seal. Leave "
                "these to the custodian, or name a partition: then they can never be sealed."
            )
    if share is None and (seed is not None or attestation):
        raise BadInputError("A seed and an attestation belong to a draw. Name a share to seal.")
    return None if share is None else Draw.of(share, seed, attestation)


class Placement:
    """Without a draw, every new matter goes to the one partition."""

    def __init__(self, partition: Partition) -> None:
        self.partition = partition

    def new_matter(self, project_id: int, kind: str) -> Matter:
        """What every new matter is, but for its key."""
        return Matter(project_id=project_id, kind=kind, partition=self.partition.value)

    def accepts(self, matter: Matter) -> bool:
        return matter.partition == self.partition

    def partition_of(self, matter: Matter) -> str | None:
        """None while it is open."""
        return matter.partition

    def join(self, matter: Matter, others: list[Matter]) -> None:
        """The caller has checked that no two of them are settled in different partitions."""


class DrawnPlacement(Placement):
    """New matters are stored as sealed, and those that are not drawn are then let out.

    So the file is read once, the share is exact, and no matter ever moves into the seal.
    """

    def __init__(self, partition: Partition, sealing: Sealing) -> None:
        super().__init__(partition)
        self.sealing = sealing
        self._joined: set[Hashable] = set()

    @cached_property
    def _groups(self) -> Any:
        """It holds the keys of open matters, and for each partition a tuple that no key equals."""
        from scipy.cluster.hierarchy import DisjointSet  # slow to load, and most draws join nothing

        return DisjointSet([(each.value,) for each in Partition])

    def new_matter(self, project_id: int, kind: str) -> Matter:
        sealed = {"partition": Partition.SEALED.value, "sealing_id": self.sealing.pk}
        return Matter(project_id=project_id, kind=kind, **sealed)

    def accepts(self, matter: Matter) -> bool:
        return matter.partition in (self.partition, Partition.SEALED)

    def partition_of(self, matter: Matter) -> str | None:
        return self._settled_in(self._node(matter))

    def join(self, matter: Matter, others: list[Matter]) -> None:
        for other in others:
            self._groups.merge(self._node(matter), self._node(other))

    def outcome(self, keys: list[str]) -> dict[str, list[str]]:
        """The keys of the new matters by partition. Each open group is as likely to be drawn."""
        placed: dict[str, list[str]] = {each.value: [] for each in Partition}
        groups: dict[Hashable, list[str]] = {}
        for key in keys:
            if key not in self._joined:  # it depends on nothing
                groups[key] = [key]
            elif settled := self._settled_in(key):
                placed[settled].append(key)
            else:
                groups.setdefault(self._groups[key], []).append(key)
        drawn = int(self.sealing.share * len(groups) + self._rounding(keys))
        for rank, group in enumerate(sorted(groups.values(), key=self._ticket)):
            placed[Partition.SEALED if rank < drawn else self.partition] += group
        return placed

    def _rounding(self, keys: list[str]) -> float:
        """By chance, or matters that arrive one at a time would never be sealed.

        A project's first draw rounds to the nearest, so that a trial with one file can go on.
        """
        draws = Sealing.objects.filter(project_id=self.sealing.project_id)
        if not draws.exclude(pk=self.sealing.pk).exists():
            return 0.5
        return random.Random(f"{self.sealing.seed}:{min(keys, default='')}").random()

    def _ticket(self, group: list[str]) -> bytes:
        return hashlib.sha256(f"{self.sealing.seed}:{min(group)}".encode()).digest()

    def _node(self, matter: Matter) -> Hashable:
        is_open = matter.sealing_id == self.sealing.pk
        self._groups.add(node := matter.key if is_open else (matter.partition,))
        self._joined.add(node)
        return node

    def _settled_in(self, node: Hashable) -> str | None:
        joined = (each.value for each in Partition if self._groups.connected(node, (each.value,)))
        return next(joined, None)
