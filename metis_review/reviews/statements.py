"""What a reviewer says about a question, before it is a judgment."""

from dataclasses import dataclass, replace
from datetime import date
from typing import Any, Self

import pydantic

from metis_review.errors import BadInputError
from metis_review.records.models import Record
from metis_review.rules.settlement import Response
from pipeline.contracts import Span
from pipeline.rubric import Field


class Findings(pydantic.BaseModel):
    """The parts of a decision record that only a person can write."""

    model_config = pydantic.ConfigDict(frozen=True)

    rejected_interpretation: str = ""
    prohibited_inference: str = ""
    unresolved_facts: str = ""
    follow_up_tests: str = ""
    jurisdiction: str = ""
    applies_from: date | None = None
    applies_until: date | None = None
    expires_on: date | None = None
    tags: tuple[str, ...] = ()


@dataclass(frozen=True)
class Statement:
    values: tuple[str, ...] = ()  # more than one are all defensible; the first is preferred
    response: Response = Response.ANSWER
    spans: tuple[Span, ...] = ()
    found_nothing: bool = False
    note: str = ""
    change_reason: str = ""
    findings: Findings = Findings()  # noqa: RUF009 (it is frozen)
    active_seconds: int = 0

    def without_time(self) -> Self:
        return replace(self, active_seconds=0)

    def canonical_values(self, field: Field) -> list[str]:
        if self.response != Response.ANSWER:
            return []
        if not self.values:
            raise BadInputError("Choose an answer first.")
        return canonical_values(field, self.values)

    def evidence(self, record: Record) -> list[dict[str, Any]]:
        if any(not 0 <= start < end <= len(record.text) for start, end in self.spans):
            raise BadInputError("A marked passage lies outside the record. Mark it again.")
        return [record.cite(span) for span in sorted(set(self.spans))]

    def check_complete(self) -> None:
        """What finishing needs and locking does not."""
        if self.response == Response.ANSWER and not (self.spans or self.found_nothing):
            raise BadInputError(
                "Give your evidence: mark a passage, or say that you read it all and found nothing."
            )
        if self.response not in (Response.ANSWER, Response.OUT_OF_SCOPE) and not self.note:
            raise BadInputError("Say why in the note, for whoever takes this question next.")


def canonical_values(field: Field, values: tuple[str, ...]) -> list[str]:
    try:
        return list(dict.fromkeys(map(field.canonical, values)))
    except ValueError as error:
        raise BadInputError(f"{field.name}: {error}.") from None
