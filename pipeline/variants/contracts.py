"""What a variant promises about its answer, and whether an answer keeps that promise."""

from collections.abc import Collection, Iterable
from enum import StrEnum

from pipeline.rubric import Field


class Contract(StrEnum):
    INVARIANT = "invariant"
    DIRECTIONAL = "directional"
    RELABEL_REQUIRED = "relabel-required"


class Effect(StrEnum):
    """A contract, with its direction if it has one."""

    SAME = "same"
    ABSTAINS = "abstains"
    DIFFERS = "differs"
    UNKNOWN = "unknown"

    @property
    def contract(self) -> Contract:
        undirected = {Effect.SAME: Contract.INVARIANT, Effect.UNKNOWN: Contract.RELABEL_REQUIRED}
        return undirected.get(self, Contract.DIRECTIONAL)

    @property
    def promise(self) -> str:
        return {
            Effect.SAME: "The answer must stay the same.",
            Effect.ABSTAINS: "The answer must become “the record does not say”.",
            Effect.DIFFERS: "The answer must change.",
            Effect.UNKNOWN: "No answer is inherited: a person must give one.",
        }[self]


class Validity(StrEnum):
    VALID = "valid"
    DOUBTFUL = "doubtful"
    INVALID = "invalid"


def combined(effects: Iterable[Effect]) -> Effect:
    """Nobody can say in advance what two changes of meaning come to."""
    changes = [effect for effect in effects if effect != Effect.SAME]
    return Effect.UNKNOWN if changes[1:] else next(iter(changes), Effect.SAME)


def expected(field: Field, effect: Effect, parent: Collection[str]) -> tuple[str, ...] | None:
    """The answers that keep the contract, given the parent's. None when they cannot be listed."""
    match effect:
        case Effect.SAME:
            return tuple(parent) or None
        case Effect.ABSTAINS if field.abstention:
            return (field.abstention,)
        case Effect.DIFFERS if parent and field.is_choice:
            return tuple(label for label in field.labels if not field.allows(parent, label)) or None
    return None
