from collections.abc import Collection, Sequence
from datetime import timedelta

from django.utils import timezone

from metis_review.accounts.actor import Actor
from metis_review.database.prepared import insert
from metis_review.decisions.models import Decision, Standing
from metis_review.ledger.recording import action, record
from metis_review.reviews.models import Judgment, Question
from metis_review.reviews.statements import Findings
from metis_review.rules.settlement import Basis, Response
from pipeline.tags import Severity

STANDINGS = {
    Response.ANSWER: Standing.ANSWERED,
    Response.UNRESOLVED: Standing.UNRESOLVED,
    Response.DEFECTIVE: Standing.QUARANTINED,
}


@action
def record_decision(
    actor: Actor,
    question: Question,
    finals: Sequence[Judgment],
    deciding: Judgment,
    basis: Basis,
    *,
    supersedes_id: int | None,
    tags: Collection[str],
    severity: Severity,
    rules: Collection[str],
    rejected: Collection[str],
) -> Decision:
    """Fills in the record from what its reviewers said. `rejected` are machines' wrong answers."""
    concurring = [deciding, *(f for f in finals if f != deciding and _concurs(f, deciding))]
    findings = _merged([Findings.model_validate(final.findings) for final in concurring])
    spans = {(each["start"], each["end"]): each for final in concurring for each in final.evidence}
    days = actor.policy.decision_valid_days
    decision = Decision(
        **question.same_case(),
        question=question,
        supersedes_id=supersedes_id,
        decided_by=deciding,
        judgment_ids=[final.pk for final in finals],
        basis=basis.value,
        standing=STANDINGS[Response(deciding.response)],
        allowed=deciding.values,
        evidence=[spans[span] for span in sorted(spans)],
        found_nothing=deciding.found_nothing and not spans,
        rationale="\n".join(dict.fromkeys(final.note for final in concurring if final.note)),
        rubric_id=deciding.rubric_id,
        simulated=any(final.simulated for final in finals),
        rejected_interpretation=findings.rejected_interpretation
        or _not(deciding, finals, rejected),
        prohibited_inference=findings.prohibited_inference,
        unresolved_facts=findings.unresolved_facts,
        follow_up_tests=findings.follow_up_tests,
        jurisdiction=findings.jurisdiction,
        applies_from=findings.applies_from,
        applies_until=findings.applies_until,
        expires_on=findings.expires_on
        or (timezone.localdate() + timedelta(days) if days else None),
        rules=list(rules),
        tags=sorted(tags),
        severity=severity.value,
        found_defect=bool(rejected),
    )
    insert(decision)
    record(actor, "decision.recorded", decision, question=question.pk)
    return decision


def _not(deciding: Judgment, finals: Sequence[Judgment], rejected: Collection[str]) -> str:
    overruled = [
        value for final in finals for value in final.values if value not in deciding.values
    ]
    readings = " or ".join(f"“{value}”" for value in dict.fromkeys([*rejected, *overruled]))
    return f"That the answer is {readings}." if readings and deciding.values else ""


def _concurs(one: Judgment, other: Judgment) -> bool:
    return one.response == other.response and set(one.values) == set(other.values)


def _merged(all_findings: Sequence[Findings]) -> Findings:
    """For each part, what the first reviewer to write one wrote."""
    parts = {name: value for each in reversed(all_findings) for name, value in each if value}
    return Findings(**parts)
