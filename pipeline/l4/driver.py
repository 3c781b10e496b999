"""Triage, classify, critic, and at most one bounce."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from pipeline.configuration import Critic
from pipeline.contracts import Answer, Document, Outcome, Status
from pipeline.l4 import charter
from pipeline.l4.roles import Backend, Bounce, Critique, Reply, Review, S
from pipeline.l4.row import Row
from pipeline.rubric import Field, Rubric

Request = TypeVar("Request")


@dataclass(frozen=True)
class Driver:
    """An agent. It keeps nothing between records and makes one call at a time for each."""

    backend: Backend
    critic: Critic
    fields_per_call: int | None = None  # None is all of them

    def answer(self, rubric: Rubric, document: Document, fields: Sequence[Field]) -> list[Answer]:
        return _Reading(self, rubric, document).answer(fields)


@dataclass
class _Reading:
    """One record's way through the pipeline."""

    driver: Driver
    rubric: Rubric
    document: Document
    calls: int = 0

    def answer(self, fields: Sequence[Field]) -> list[Answer]:
        backend, checked = self.driver.backend, self.driver.critic != "off"
        rows = {Row(field, self.document.text): field for field in fields}
        if checked:
            for row, findings in self._ask(backend.triage, rows):
                row.take_finding(findings)
        for row, proposals in self._ask(backend.classify, rows):
            row.outcome = row.take_proposal("classify", proposals)
        if checked:
            bounced = self._bounce(self._review(list(rows), bounced=False))
            # The cap: whatever the critic says now, nothing goes back again.
            self._review(bounced, bounced=True)
        return [row.answer(self.calls) for row in rows]

    def _review(self, rows: list[Row], *, bounced: bool) -> dict[Row, Bounce]:
        """Give each row its status, and return the valid challenges."""
        reviews = {row: review for row in rows if (review := self._gate(row, bounced=bounced))}
        return {
            row: bounce
            for row, reply in self._ask(self.driver.backend.criticise, reviews)
            if (bounce := self._weigh(row, reviews[row], reply))
        }

    def _gate(self, row: Row, *, bounced: bool) -> Review | None:
        if row.finding is None or row.outcome != Outcome.ANSWERED:
            row.status = Status.UNCHECKED
            return None
        row.status = Status.FIXED if bounced else Status.ACCEPTED
        rules = self.rubric.rules_for(row.field.id)
        if self.driver.critic == "gated":
            rules = charter.broken_rules(rules, row.field, row.label, row.finding)
            if not rules:
                row.log("gate", "No checkable rule is in doubt, so the critic was not called.")
                return None
            names = ", ".join(rule.id for rule in rules)
            row.log("gate", f"Nothing is stated, so “{row.label}” may break the rule {names}.")
        return Review(row.field, row.label, row.finding, rules, bounced)

    def _weigh(self, row: Row, review: Review, reply: Reply[Critique]) -> Bounce | None:
        critique = reply.statements.get(row.field.id)
        if critique is None:
            row.status = Status.UNCHECKED
            row.log_failure("critic", "The critic failed, so the label is unchecked.", reply)
            return None
        if not critique.challenge:
            row.log("critic", f"Raised no challenge to “{row.label}”.", critique)
            return None
        try:
            rule = charter.cited_rule(critique, review, self.document.text)
        except ValueError as error:
            row.log("critic", f"A challenge was ignored, because {error}.", critique)
            return None
        row.status, row.rule = Status.CONTESTED, rule.id
        verb = "Again challenged" if review.bounced else "Challenged"
        row.log("critic", f"{verb} “{row.label}” under {rule.id}: {critique.gap}", critique)
        return Bounce(row.field, row.label, rule, critique.gap)

    def _bounce(self, bounces: dict[Row, Bounce]) -> list[Row]:
        """The rows that were answered anew. The others stay contested."""
        return [
            row
            for row, reply in self._ask(self.driver.backend.reclassify, bounces)
            if row.take_proposal("bounce", reply) == Outcome.ANSWERED
        ]

    def _ask(
        self,
        role: Callable[[Rubric, Document, list[Request]], Reply[S]],
        requests: dict[Row, Request],
    ) -> list[tuple[Row, Reply[S]]]:
        """Call a role, and share each call's tokens, cost and time among its rows."""
        rows, replies = list(requests), []
        size = self.driver.fields_per_call or max(len(rows), 1)
        for first in range(0, len(rows), size):
            batch = rows[first : first + size]
            started = time.monotonic()
            reply = role(self.rubric, self.document, [requests[row] for row in batch])
            seconds = time.monotonic() - started
            self.calls += 1
            for index, row in enumerate(batch):
                row.tokens += (reply.tokens + index) // len(batch)
                row.cost += reply.cost / len(batch)
                row.seconds += seconds / len(batch)
                replies.append((row, reply))
        return replies
