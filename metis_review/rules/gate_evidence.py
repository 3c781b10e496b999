"""What the release gates are given. Whatever is left at its default is missing."""

from dataclasses import dataclass
from typing import Protocol


class Bounded(Protocol):
    """What the gates read of `stats.estimates.Estimate`."""

    @property
    def best(self) -> float: ...
    @property
    def worst(self) -> float: ...
    @property
    def lower(self) -> float: ...
    @property
    def upper(self) -> float: ...
    @property
    def matters(self) -> int: ...


@dataclass(frozen=True)
class Tally:
    """Of the things required, those that passed and those that failed. The rest are missing."""

    required: int
    passed: int = 0
    failed: int = 0
    tolerated: int = 0  # failures that the registered plan allows

    def __post_init__(self) -> None:
        if min(self.passed, self.failed, self.tolerated, self.missing) < 0:
            raise ValueError(f"{self} is not a possible tally")

    @property
    def missing(self) -> int:
        return self.required - self.passed - self.failed


@dataclass(frozen=True)
class Completeness:
    critical: Tally | None = None  # critical signals: cleared, confirmed, or still open
    executions: Tally | None = None
    adjudications: Tally | None = None


@dataclass(frozen=True)
class Regression:
    gold: Tally | None = None  # a case fails if the incumbent had it right and the candidate not
    adjacent: Tally | None = None  # cases of adjacent tags, and of fields that use a changed one
    trajectories: Tally | None = None


@dataclass(frozen=True)
class Slice:
    name: str
    limit: float
    least_matters: int
    estimate: Bounded | None = None
    needs_bound: bool = True  # otherwise the plan asks only that the observed figure meet the limit


@dataclass(frozen=True)
class Admission:
    """Only a fresh batch, within the error budget, can be committed and so have an estimate."""

    margin: float  # for a first release, the absolute bound on the loss
    estimate: Bounded | None = None  # at the alpha left after the multiplicity correction
    is_first_release: bool = False
    benefit: float | None = None  # by how much it must be better to claim an improvement
    is_void: bool = False
    serious_limit: float | None = None  # on the share of matters with a serious failure
    serious: Bounded | None = None

    @property
    def shows_improvement(self) -> bool:
        if self.estimate is None or self.benefit is None or self.is_first_release:
            return False
        return not self.is_void and self.estimate.upper <= -self.benefit and self.estimate.upper < 0


@dataclass(frozen=True)
class Accountability:
    """Digests of what is to be released, of what was signed off, and of what a manifest binds."""

    subject: str = ""
    signed_off: str = ""
    manifest: str = ""
    boundaries: Tally | None = None  # changed boundaries: signed off, or refused
    has_rollback_plan: bool = False


@dataclass(frozen=True)
class Evidence:
    completeness: Completeness = Completeness()
    regression: Regression = Regression()
    slices: tuple[Slice, ...] = ()
    admission: Admission | None = None
    accountability: Accountability = Accountability()
