"""One completion by a language model."""

import json
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Protocol

from pipeline.contracts import Document, Outcome


@dataclass(frozen=True)
class Prompt:
    text: str
    system: str = ""
    context: str = ""  # comes before the text, and is cached for the calls that repeat it
    schema: dict[str, Any] | None = None  # JSON Schema of the reply; None asks for prose


@dataclass(frozen=True)
class Completion:
    """The text is an answer only when the outcome is `answered`."""

    outcome: Outcome
    text: str = ""
    error: str = ""
    tokens: int = 0
    cost: Decimal = Decimal(0)


class Model(Protocol):
    def complete(self, prompt: Prompt) -> Completion:
        """Safe to call from many threads. Raises only UnavailableError."""


def as_data(**values: object) -> str:
    """JSON, so that no text can close its own quotation and pose as an instruction."""
    return json.dumps(values, ensure_ascii=False)


def record_context(document: Document) -> str:
    shown = {"title", "jurisdiction", "date", "text"}
    return as_data(record=document.model_dump(mode="json", include=shown, exclude_defaults=True))


def object_schema(**properties: dict[str, Any]) -> dict[str, Any]:
    """Structured output wants every key required and no other allowed."""
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }
