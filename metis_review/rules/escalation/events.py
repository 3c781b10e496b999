"""What can happen to an escalation. Events hold counts and digests, never a record's text."""

from collections.abc import Iterable
from typing import Annotated, Literal, Self

import pydantic

from metis_review.rules.escalation.terms import End, Finding, Hold, Part
from metis_review.rules.policy import Policy
from pipeline.tags import Severity


class Value(pydantic.BaseModel):
    model_config = pydantic.ConfigDict(frozen=True, extra="forbid")


class Limits(Value):
    """The part of the policy on which a disposition depends."""

    repeats: int
    family_size: int
    family_roots: int
    roots_to_widen: int
    slice_affected: int
    slice_comparison: int

    @classmethod
    def of(cls, policy: Policy) -> Self:
        return cls(**{name: getattr(policy, name) for name in cls.model_fields})


class Tally(Value):
    findings: dict[Finding, int] = {}
    unreviewed: int = 0  # cases that a person has yet to decide

    @property
    def cases(self) -> int:
        return sum(self.findings.values())

    def count(self, *findings: Finding) -> int:
        return sum(self.findings.get(finding, 0) for finding in findings)


class Evidence(Value):
    """All that is known of one candidate on an escalation's cases."""

    basis: str  # a digest of the candidate, the field, its rules and the limits
    limits: Limits
    parts: dict[Part, Tally] = {}
    roots: int = 0  # matters from which a valid variant descends
    defect_roots: int = 0
    breaks_rule: bool = False  # a defect contradicts an approved rule of high severity
    unstable: bool = False
    blocks: tuple[Hold, ...] = ()

    def of(self, *parts: Part) -> Tally:
        """Parts may share a case, so this is for asking whether there are any."""
        tallies = [self.parts[part] for part in parts if part in self.parts]
        findings = {each: sum(tally.count(each) for tally in tallies) for each in Finding}
        return Tally(findings=findings, unreviewed=sum(tally.unreviewed for tally in tallies))

    def has(self, finding: Finding, parts: Iterable[Part] = Part) -> bool:
        return self.of(*parts).count(finding) > 0


class Signalled(Value):
    kind: Literal["signalled"] = "signalled"
    severity: Severity
    confirmed: bool = False  # by gold or a deterministic check, and never by a judge
    incident: bool = False


class Started(Value):
    kind: Literal["started"] = "started"


class Inherited(Value):
    """What earlier candidates leave to this one."""

    kind: Literal["inherited"] = "inherited"
    scope: int = pydantic.Field(default=0, ge=0, le=3)
    severity: Severity = Severity.LOW
    history: bool = False  # the tag was severe or recurrent
    changed: bool = False  # an earlier candidate had this very defect


class RepairProposed(Value):
    kind: Literal["repair"] = "repair"


class Observed(Value):
    kind: Literal["observed"] = "observed"
    evidence: Evidence


class Signed(Value):
    kind: Literal["signed"] = "signed"
    end: End


Event = Signalled | Started | Inherited | RepairProposed | Observed | Signed
_ByKind = Annotated[Event, pydantic.Field(discriminator="kind")]
EVENT: pydantic.TypeAdapter[Event] = pydantic.TypeAdapter(_ByKind)
