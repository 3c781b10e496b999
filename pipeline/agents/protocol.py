"""The JSON that passes between the runner and a team's own agent."""

import re
from contextlib import suppress
from typing import Annotated, Any, Literal

import pydantic

from pipeline.contracts import Answer, Document, Evidence, Outcome, Step
from pipeline.rubric import Field, Rubric

ESCAPE = re.compile(rb"\\(?:\\|u0000)")


class Message(pydantic.BaseModel):
    model_config = pydantic.ConfigDict(frozen=True, coerce_numbers_to_str=True)


class ModelRequest(Message):
    type: Literal["model"]
    prompt: Annotated[str, pydantic.Field(min_length=1)]
    system: str = ""
    context: str = ""
    reply_schema: dict[str, Any] | None = pydantic.Field(default=None, alias="schema")


class ToolRequest(Message):
    type: Literal["tool"]
    name: Annotated[str, pydantic.Field(min_length=1, max_length=200)]
    input: Any = None


class Reply(Message):
    """All that an agent may say of its attempt. Status, calls and cost are the runner's to say."""

    type: Literal["answer"] = "answer"
    label: str | None
    rationale: str = ""
    evidence: tuple[Evidence, ...] = ()
    retrieved: tuple[Evidence, ...] = ()
    trajectory: tuple[Step, ...] = ()

    def answer(self, field: Field, observed: list[Step]) -> Answer:
        label = self.label or ""
        with suppress(ValueError):  # kept as it was given, for the label validator to find
            label = field.canonical(label)
        reported = [step.model_copy(update={"self_reported": True}) for step in self.trajectory]
        return Answer(
            field=field.id,
            outcome=Outcome.ABSTAINED if self.label is None else Outcome.ANSWERED,
            label=label,
            rationale=self.rationale,
            evidence=self.evidence,
            retrieved=self.retrieved,
            trajectory=(*observed, *reported),
        )


Line = Annotated[ModelRequest | ToolRequest | Reply, pydantic.Field(discriminator="type")]
LINES: pydantic.TypeAdapter[Line] = pydantic.TypeAdapter(Line)


class NoAnswerError(Exception):
    """The attempt ended without an answer, which is an outcome."""

    def __init__(self, outcome: Outcome, reason: str, said: str | None = None) -> None:
        super().__init__(reason)
        self.outcome = outcome
        self.said = said

    def answer(self, field: Field, observed: list[Step]) -> Answer:
        ending = Step(summary="Gave no answer.", output=self.said, error=str(self))
        return Answer(field=field.id, outcome=self.outcome, trajectory=(*observed, ending))


def case(rubric: Rubric, document: Document, field: Field) -> dict[str, Any]:
    return {
        "record": document.model_dump(mode="json"),
        "field": field.model_dump(mode="json"),
        "instructions": rubric.instructions,
        "rules": [{"id": rule.id, "text": rule.in_full} for rule in rubric.rules_for(field.id)],
    }


def read_line(raw: bytes) -> Line:
    try:
        return LINES.validate_json(_storable(raw))
    except pydantic.ValidationError as error:
        raise _malformed(raw, error) from None


def read_reply(raw: bytes) -> Reply:
    try:
        return Reply.model_validate_json(_storable(raw))
    except pydantic.ValidationError as error:
        raise _malformed(raw, error) from None


def excerpt(raw: bytes) -> str:
    return raw[:2000].decode(errors="replace").replace("\0", "\ufffd")


def _storable(raw: bytes) -> bytes:
    """PostgreSQL refuses NUL, and one in a reply must not keep the attempt from being stored."""
    return ESCAPE.sub(lambda escape: escape[0].replace(b"u0000", b"ufffd"), raw)


def _malformed(raw: bytes, error: pydantic.ValidationError) -> NoAnswerError:
    first = error.errors()[0]
    problem = ": ".join([*map(str, first["loc"]), first["msg"]])[:300]
    reason = f"The agent's message does not follow the protocol ({problem})."
    return NoAnswerError(Outcome.MALFORMED, reason, excerpt(raw))
