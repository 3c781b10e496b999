"""Replays saved replies through the real driver: the dry run."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, TypeVar

from pipeline.configuration import DRIVER, AgentConfig
from pipeline.contracts import Agent, Document, Outcome
from pipeline.environment import Environment
from pipeline.l4.driver import Driver
from pipeline.l4.roles import Bounce, Critique, Finding, Proposal, Reply, Review, S
from pipeline.rubric import Field, Part, Rubric

ANY_RECORD = "*"

Saved = TypeVar("Saved")


class Recording(Part):
    """One case's replies. Asking for one that is missing is a failed call."""

    triage: Finding | None = None
    classify: Proposal | None = None
    critic: Critique | None = None
    bounce: Proposal | None = None
    second_critic: Critique | None = None


class RecordedConfig(AgentConfig):
    sources = (*DRIVER, "backends/recorded.py")

    backend: Literal["recorded"]
    replies: dict[str, dict[str, Recording]]  # by record id, then by field id

    def open(self, environment: Environment) -> Agent:
        return Driver(RecordedBackend(self.replies), self.critic)


@dataclass(frozen=True)
class RecordedBackend:
    replies: dict[str, dict[str, Recording]]

    def triage(self, rubric: Rubric, document: Document, fields: Sequence[Field]) -> Reply[Finding]:
        return self._replay(document, fields, lambda saved: saved.triage)

    def classify(
        self, rubric: Rubric, document: Document, fields: Sequence[Field]
    ) -> Reply[Proposal]:
        return self._replay(document, fields, lambda saved: saved.classify)

    def criticise(
        self, rubric: Rubric, document: Document, reviews: Sequence[Review]
    ) -> Reply[Critique]:
        fields = [review.field for review in reviews]
        if reviews[0].bounced:
            return self._replay(document, fields, lambda saved: saved.second_critic)
        return self._replay(document, fields, lambda saved: saved.critic)

    def reclassify(
        self, rubric: Rubric, document: Document, bounces: Sequence[Bounce]
    ) -> Reply[Proposal]:
        return self._replay(document, [each.field for each in bounces], lambda saved: saved.bounce)

    def _replay(
        self, document: Document, fields: Iterable[Field], role: Callable[[Recording], S | None]
    ) -> Reply[S]:
        saved = saved_for(self.replies, document)
        statements = {
            field.id: statement
            for field in fields
            if field.id in saved and (statement := role(saved[field.id]))
        }
        return Reply(statements, failure=Outcome.FAILED, error="No reply was saved for this call.")


def saved_for(replies: dict[str, dict[str, Saved]], document: Document) -> dict[str, Saved]:
    """By field id: the record's own replies, else those that were saved for any record."""
    return replies.get(ANY_RECORD, {}) | replies.get(document.id, {})
