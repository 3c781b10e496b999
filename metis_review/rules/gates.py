"""The five release gates. Each passes, fails or holds, and whatever is missing holds."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from metis_review.rules.gate_evidence import (
    Accountability,
    Admission,
    Completeness,
    Evidence,
    Regression,
    Slice,
    Tally,
)


class Result(StrEnum):
    PASS = "pass"
    HOLD = "hold"
    FAIL = "fail"


class Finding(NamedTuple):
    result: Result
    reason: str
    next_step: str = ""


@dataclass(frozen=True)
class Gate:
    """Its reason and next step are those of the findings that decide it."""

    name: str
    findings: tuple[Finding, ...]

    @property
    def result(self) -> Result:
        return worst(finding.result for finding in self.findings)

    @property
    def reason(self) -> str:
        return " ".join(finding.reason for finding in self._deciding)

    @property
    def next_step(self) -> str:
        return " ".join(dict.fromkeys(finding.next_step for finding in self._deciding))

    @property
    def _deciding(self) -> list[Finding]:
        result = self.result
        return [finding for finding in self.findings if finding.result is result]


def worst(results: Iterable[Result]) -> Result:
    """A fail outranks a hold, and nothing at all is a hold."""
    return max(results, key=list(Result).index, default=Result.HOLD)


def verdict(gates: Iterable[Gate]) -> Result:
    return worst(gate.result for gate in gates)


def development_check(evidence: Evidence) -> tuple[Gate, ...]:
    """Gates 1 and 2. It spends nothing, and passing it is not a release."""
    return completeness(evidence.completeness), regression(evidence.regression)


def release_check(evidence: Evidence) -> tuple[Gate, ...]:
    return (
        *development_check(evidence),
        slices(evidence.slices),
        admission(evidence.admission),
        accountability(evidence.accountability),
    )


def completeness(evidence: Completeness) -> Gate:
    resolve, run = "Have an attorney resolve each one.", "Run the candidate on every required case."
    answer = "Answer the required questions."
    findings = (
        _counted("Critical signals", evidence.critical, resolve, may_be_empty=True),
        _counted("Development cases", evidence.executions, run, clear="run"),
        _counted("Required questions", evidence.adjudications, answer, may_be_empty=True),
    )
    return Gate("Nothing critical or missing", findings)


def regression(evidence: Regression) -> Gate:
    run = "Run the candidate and the incumbent on the regression gold."
    if evidence.gold and not evidence.gold.required:
        run = "There is no gold yet. Answer questions in the queue, or import people's labels."
    trace = "Run the candidate, or import its trajectories, so that they can be checked."
    near = "Cases near a known failure (adjacent tags)"
    kept = "answered, and none newly wrong"  # it may be wrong wherever the incumbent is
    findings = (
        _counted("Cases with gold", evidence.gold, run, clear=kept),
        _counted(near, evidence.adjacent, run, clear=kept, may_be_empty=True),
        _counted("Checks of the steps it took (trajectories)", evidence.trajectories, trace),
    )
    return Gate("Regression", findings)


def slices(registered: Iterable[Slice]) -> Gate:
    none = Finding(Result.HOLD, "No slice is registered.", "Register a plan with its slices.")
    return Gate("Slices", tuple(map(_slice, registered)) or (none,))


def admission(evidence: Admission | None) -> Gate:
    return Gate("Fresh admission", (_admission(evidence), *_serious_matters(evidence)))


def accountability(evidence: Accountability) -> Gate:
    return Gate("Sign-off and manifest", tuple(_accountability(evidence)))


REPAIR = "Repair the candidate and register the repair as a new version."
FRESH_BATCH = "Have the custodian run an admission on a fresh sealed batch."


def _counted(
    what: str, tally: Tally | None, step: str, *, clear: str = "clear", may_be_empty: bool = False
) -> Finding:
    if tally is None:
        return Finding(Result.HOLD, f"{what}: not checked.", step)
    if not tally.required:
        if may_be_empty:
            return Finding(Result.PASS, f"{what}: none.")
        return Finding(Result.HOLD, f"{what}: there are none to go on.", step)
    of = f"of {tally.required:,}"
    allowed = f", where the plan allows {tally.tolerated:,}" if tally.tolerated else ""
    failed = f"{what}: {tally.failed:,} {of} failed{allowed}."
    if tally.failed > tally.tolerated:
        return Finding(Result.FAIL, failed, REPAIR)
    if tally.missing:
        count = f"{tally.missing:,}" + f" {of}" * (tally.missing < tally.required)
        return Finding(Result.HOLD, f"{what}: {count} outstanding.", step)
    passed = f"{what}: {tally.passed:,} {of} {clear}."
    return Finding(Result.PASS, failed if tally.failed else passed)


def _slice(part: Slice) -> Finding:
    found, least = part.estimate, max(part.least_matters, 1)
    more = "Seal and label more matters of this kind, for a fresh batch."
    if found is None or found.matters < least:
        count = found.matters if found else 0
        return Finding(Result.HOLD, f"{part.name}: {count:,} of {least:,} matters needed.", more)
    low, high = (found.lower, found.upper) if part.needs_bound else (found.best, found.worst)
    result, reason = _against(low, high, part.limit, found.matters)
    step = {Result.PASS: "", Result.HOLD: more, Result.FAIL: REPAIR}[result]
    name = part.name if part.needs_bound else f"{part.name}, as observed"
    return Finding(result, f"{name}: {reason}", step)


def _admission(evidence: Admission | None) -> Finding:
    if evidence is None:
        return Finding(
            Result.HOLD, "No release plan is registered.", "Have an attorney register one."
        )
    found = evidence.estimate
    if evidence.is_void:
        return Finding(Result.HOLD, "A label defect voided the comparison.", FRESH_BATCH)
    if found is None or not found.matters:
        return Finding(Result.HOLD, "No sealed matter has been scored.", FRESH_BATCH)
    result, reason = _against(found.lower, found.upper, evidence.margin, found.matters)
    what = "Errors" if evidence.is_first_release else "Errors beyond the version in use"
    if result is Result.PASS and evidence.benefit is not None and not evidence.is_first_release:
        reason += f" An improvement is {'shown' if evidence.shows_improvement else 'not shown'}."
    labelled = f"{FRESH_BATCH} Leave no case without a label or an answer."
    unsure = labelled if found.best < found.worst else FRESH_BATCH
    step = {Result.PASS: "", Result.HOLD: unsure, Result.FAIL: REPAIR}[result]
    return Finding(result, f"{what}: {reason}", step)


def _serious_matters(evidence: Admission | None) -> Iterator[Finding]:
    if not (evidence and evidence.serious_limit and evidence.estimate) or evidence.is_void:
        return
    what, found = "Matters with a serious failure", evidence.serious
    if found is None:
        yield Finding(Result.HOLD, f"{what}: not counted.", FRESH_BATCH)
        return
    limit = evidence.serious_limit
    result, reason = _against(found.lower, found.upper, limit, found.matters, "in 100")
    graded = " Have every case labelled and graded." * (found.best < found.worst)
    step = {Result.PASS: "", Result.HOLD: FRESH_BATCH + graded, Result.FAIL: REPAIR}[result]
    yield Finding(result, f"{what}: {reason}", step)


def _against(
    low: float, high: float, limit: float, matters: int, unit: str = "points"
) -> tuple[Result, str]:
    tail = f"the limit of {limit * 100:g}, on {matters:,} matter{'' if matters == 1 else 's'}."
    if low > limit:
        return Result.FAIL, f"at least {low * 100:.1f} {unit}, above {tail}"
    if high <= limit:
        return Result.PASS, f"at most {high * 100:.1f} {unit}, within {tail}"
    return Result.HOLD, f"{low * 100:.1f} to {high * 100:.1f} {unit}, either side of {tail}"


def _accountability(evidence: Accountability) -> Iterator[Finding]:
    sign = "Have an attorney sign off, once the first four gates pass."
    yield _counted(
        "Changes to the rubric", evidence.boundaries, sign, clear="signed off", may_be_empty=True
    )
    if not evidence.has_rollback_plan:
        yield Finding(Result.HOLD, "There is no rollback plan.", "Register a plan that has one.")
    if not evidence.signed_off:
        yield Finding(Result.HOLD, "Nobody has signed off.", sign)
    elif evidence.signed_off != evidence.subject:
        yield Finding(Result.HOLD, "Something has changed since the sign-off.", sign)
    elif evidence.manifest != evidence.subject:
        yield Finding(Result.HOLD, "No signed manifest binds it yet.", "Wait for the evaluator.")
    else:
        yield Finding(Result.PASS, "It is signed off, and a signed manifest binds it.")
