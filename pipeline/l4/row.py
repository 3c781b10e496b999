"""One case on its way through the pipeline, and the account that it keeps of each step."""

from decimal import Decimal
from typing import Any

from pipeline.contracts import Answer, Outcome, Status, Step
from pipeline.l4.roles import Finding, Proposal, Reply, S, Statement
from pipeline.quotes import cite, locate_all, placed
from pipeline.rubric import Field


class Row:
    def __init__(self, field: Field, text: str) -> None:
        self.field = field
        self.text = text
        self.finding: Finding | None = None
        self.proposal = Proposal(label=None)
        self.outcome = Outcome.FAILED
        self.status: Status | None = None
        self.rule = ""
        self.steps: list[Step] = []
        self.tokens = 0
        self.cost = Decimal(0)
        self.seconds = 0.0

    @property
    def label(self) -> str:
        return self.proposal.label or ""

    def log(self, kind: str, summary: str, said: Statement | None = None, error: str = "") -> None:
        output = said.model_dump(mode="json", exclude_defaults=True) if said else None
        self.steps.append(Step(kind=kind, summary=summary, output=output, error=error))

    def log_failure(self, kind: str, summary: str, reply: Reply[Any]) -> None:
        self.steps.append(Step(kind=kind, summary=summary, output=reply.raw, error=reply.error))

    def take_finding(self, reply: Reply[Finding]) -> None:
        finding = reply.statements.get(self.field.id)
        if finding is None:
            self.log_failure("triage", "Triage failed, so nothing checks the label.", reply)
            return
        verified = [cite(self.text, span) for span in locate_all(self.text, finding.evidence)]
        self.finding = Finding(evidence=tuple(verified), ambiguous=finding.ambiguous)
        summary = f"Found {_passages(len(verified))}." if verified else "Found nothing stated."
        if dropped := len(finding.evidence) - len(verified):
            summary += f" Set aside {_passages(dropped)} that the record does not contain."
        if finding.ambiguous:
            summary += " Flagged the field as ambiguous."
        self.log("triage", summary, self._with_offsets(finding))

    def take_proposal(self, kind: str, reply: Reply[Proposal]) -> Outcome:
        """Adopt the reply's answer if it is one. Otherwise the row keeps what it had."""
        proposal = reply.statements.get(self.field.id)
        if proposal is None:
            self.log_failure(kind, f"Gave no answer ({reply.failure.replace('_', ' ')}).", reply)
            return reply.failure
        try:
            label = None if proposal.label is None else self.field.canonical(proposal.label)
        except ValueError as error:
            self.log(kind, "Gave an answer that the rubric does not allow.", proposal, str(error))
            return Outcome.MALFORMED
        if label is None:
            summary = "Abstained."
        elif not self.label:
            summary = f"Answered “{label}”."
        elif label == self.label:
            summary = f"Read the challenge and kept “{label}”."
        else:
            summary = f"Read the challenge and changed “{self.label}” to “{label}”."
        self.proposal = self._with_offsets(proposal).model_copy(update={"label": label})
        self.outcome = Outcome.ANSWERED if label else Outcome.ABSTAINED
        self.log(kind, summary, self.proposal.model_copy(update={"retrieved": ()}))
        return self.outcome

    def answer(self, calls: int) -> Answer:
        return Answer(
            field=self.field.id,
            outcome=self.outcome,
            label=self.label,
            rationale=self.proposal.rationale,
            evidence=self.proposal.evidence,
            retrieved=self.proposal.retrieved,
            trajectory=tuple(self.steps),
            status=self.status,
            ambiguous=bool(self.finding and self.finding.ambiguous),
            rule=self.rule,
            calls=calls,
            tokens=self.tokens,
            seconds=round(self.seconds, 4),
            cost=self.cost,
        )

    def _with_offsets(self, statement: S) -> S:
        evidence = tuple(placed(self.text, citation) for citation in statement.evidence)
        return statement.model_copy(update={"evidence": evidence})


def _passages(count: int) -> str:
    return "1 passage" if count == 1 else f"{count} passages"
