"""What `command` and `http` candidates share: their permissions, and one attempt for each case."""

import time
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Annotated, Literal

import pydantic

from pipeline.agents.protocol import NoAnswerError
from pipeline.configuration import AgentConfig
from pipeline.contracts import Answer, Document, Outcome, Step
from pipeline.errors import UnavailableError
from pipeline.rubric import Field, Rubric

MEGABYTE = 2**20
READING_TOOLS = ("list_records", "read_record")


class OwnAgentConfig(AgentConfig):
    critic: Literal["off"] = "off"  # the agent is tested as it is
    # The tools that it may call, each with its mock's reply. None declares nothing.
    tools: dict[str, pydantic.JsonValue] | None = None
    timeout: Annotated[float, pydantic.Field(gt=0, le=3600)] = 120
    output_mb: Annotated[float, pydantic.Field(gt=0, le=64)] = 4

    @pydantic.field_validator("tools", mode="before")
    @classmethod
    def _names_alone_will_do(cls, given: object) -> object:
        return dict.fromkeys(map(str, given)) if isinstance(given, list) else given

    @property
    def permitted_tools(self) -> list[str] | None:
        return None if self.tools is None else [*READING_TOOLS, *self.tools]

    @property
    def output_bytes(self) -> int:
        return int(self.output_mb * MEGABYTE)

    def too_late(self) -> NoAnswerError:
        return NoAnswerError(Outcome.TIMED_OUT, f"No answer came within {self.timeout:g} seconds.")

    def too_long(self) -> NoAnswerError:
        return NoAnswerError(Outcome.TRUNCATED, f"It wrote more than {self.output_mb:g} MB.")


class OwnAgent(ABC):
    @abstractmethod
    def attempt(
        self, rubric: Rubric, document: Document, field: Field, observed: list[Step]
    ) -> Answer:
        """Adds to `observed` as things happen, so that it outlasts an UnavailableError."""

    def answer(self, rubric: Rubric, document: Document, fields: Sequence[Field]) -> list[Answer]:
        answers: list[Answer] = []
        for field in fields:
            started = time.monotonic()
            observed: list[Step] = []
            try:
                answer = self.attempt(rubric, document, field, observed)
            except UnavailableError as error:
                # Holding the run drops this record's attempts, and a second try might behave.
                if not any(map(_was_denied, [observed, *(each.trajectory for each in answers)])):
                    raise
                answer = NoAnswerError(Outcome.FAILED, str(error)).answer(field, observed)
            seconds = round(time.monotonic() - started, 4)
            answers.append(answer.model_copy(update={"seconds": seconds}))
        counts = [answer.calls for answer in answers if answer.calls is not None]
        calls = sum(counts) if counts else None
        return [answer.model_copy(update={"calls": calls}) for answer in answers]


def _was_denied(steps: Iterable[Step]) -> bool:
    return any(getattr(step, "denied", None) for step in steps)
