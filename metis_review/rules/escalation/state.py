"""Where one escalation stands for one candidate, and what follows from that."""

from metis_review.rules.escalation.events import Evidence, Tally, Value
from metis_review.rules.escalation.terms import BATCH, SLICE, End, Finding, Hold, Part, Scope, Stage
from pipeline.tags import Severity


class State(Value):
    started: bool = False
    scope: Scope = Scope.E0
    widenings: tuple[tuple[Scope, str], ...] = ()
    severity: Severity = Severity.LOW
    incident: bool = False
    history: bool = False
    changed: bool = False
    repair: bool = False
    unstable: bool = False  # once seen, no later repeat takes it back
    evidence: Evidence | None = None
    end: End | None = None
    signed: bool = False  # by a person, and not by the controller

    @property
    def critical(self) -> bool:
        return self.severity == Severity.CRITICAL

    def tally(self, *parts: Part) -> Tally:
        return self.evidence.of(*parts) if self.evidence else Tally()

    def answered(self, *parts: Part) -> bool:
        tally = self.tally(*parts)
        return tally.cases > 0 and not tally.count(Finding.UNANSWERED)

    @property
    def has_defect(self) -> bool:
        return self.tally(*Part).count(Finding.DEFECT) > 0

    @property
    def dismissed(self) -> bool:
        """People, or gold, have overruled the signal on every case that led here."""
        leads = self.tally(Part.LEAD)
        overruled = leads.count(Finding.SOUND, Finding.OTHER, Finding.INVALID)
        return 0 < leads.cases == overruled and not (self.unstable or self.has_defect)

    @property
    def widespread(self) -> bool:
        evidence = self.evidence
        return evidence is not None and evidence.defect_roots >= evidence.limits.roots_to_widen

    @property
    def breaks_rule(self) -> bool:
        return self.evidence is not None and self.evidence.breaks_rule

    @property
    def lacks_batch(self) -> bool:
        evidence = self.evidence
        enough = evidence is not None and evidence.roots >= evidence.limits.family_roots
        return self.scope == Scope.E1 and not enough

    @property
    def lacks_slice(self) -> bool:
        limits = self.evidence.limits if self.evidence else None
        return self.scope >= Scope.E2 and not (
            limits
            and self.tally(Part.AFFECTED).cases >= limits.slice_affected
            and self.tally(Part.COMPARISON).cases >= limits.slice_comparison
        )

    @property
    def parts_to_review(self) -> tuple[Part, ...]:
        """Variants have done their work once they have shown that real records are needed."""
        batch = () if self.scope >= Scope.E2 and (self.widespread or self.breaks_rule) else BATCH
        return (Part.LEAD, *batch, *(SLICE if self.scope >= Scope.E2 else ()))

    @property
    def parts_to_ask(self) -> tuple[Part, ...]:
        """Nobody's time goes on wider evidence while the first case or the rule is in doubt."""
        if self.end or not self.evidence or Hold.BOUNDARY in self.evidence.blocks:
            return ()
        return (Part.LEAD,) if self.tally(Part.LEAD).unreviewed else self.parts_to_review

    @property
    def complete(self) -> bool:
        """Everything that the scope requires has been answered and decided."""
        return (
            self.evidence is not None
            and not self.evidence.blocks
            and self.answered(Part.LEAD)
            and self.answered(*Part)
            and not (self.lacks_batch or self.lacks_slice)
            and not self.tally(*self.parts_to_review).unreviewed
        )

    @property
    def holds(self) -> list[Hold]:
        if self.end:
            return [Hold.CRITICAL] if self.critical and self.end == End.UNRESOLVED else []
        blocks = self.evidence.blocks if self.evidence else ()
        return [
            hold for hold in Hold if hold in blocks or (hold == Hold.CRITICAL and self.critical)
        ]

    @property
    def stage(self) -> Stage | End:
        if self.end:
            return self.end
        if self.holds:
            return Stage.HELD
        if not self.started:
            return Stage.QUEUED
        if self.complete:
            return Stage.SIGNATURE
        return Stage.REVIEW if self.tally(*self.parts_to_ask).unreviewed else Stage.GATHERING
