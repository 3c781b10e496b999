"""Serves a sandboxed agent's requests during one attempt, and records each as a step."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Any

from pipeline.agents.protocol import ModelRequest, ToolRequest
from pipeline.contracts import Document, Outcome, Step
from pipeline.providers.model import Model, Prompt


@dataclass
class Broker:
    document: Document
    matter_records: Callable[[Document], Sequence[Document]]
    mocks: Mapping[str, Any]
    model: Model | None
    steps: list[Step]
    calls: int = 0
    tokens: int = 0
    cost: Decimal = Decimal(0)

    def serve(self, request: ModelRequest | ToolRequest) -> dict[str, Any]:
        if isinstance(request, ModelRequest):
            return self._complete(request)
        if request.name == "list_records":
            return self._list(request)
        if request.name == "read_record":
            return self._read(request)
        return self._mock(request)

    @cached_property
    def _readable(self) -> dict[str, Document]:
        document = self.document
        others = [each for each in self.matter_records(document) if each.matter == document.matter]
        return {each.id: each for each in [*others, document]}

    def _complete(self, request: ModelRequest) -> dict[str, Any]:
        asked = request.model_dump(exclude={"type"}, exclude_defaults=True, by_alias=True)
        if self.model is None:
            error = "This candidate's config names no model."
            return self._record("model", "", asked, "Asked for a model.", error=error)
        prompt = Prompt(request.prompt, request.system, request.context, request.reply_schema)
        completion = self.model.complete(prompt)
        self.calls += 1
        self.tokens += completion.tokens
        self.cost += completion.cost
        if completion.outcome != Outcome.ANSWERED:
            error = completion.error or completion.outcome.value
            return self._record("model", "", asked, "The model gave no answer.", error=error)
        return self._record("model", "", asked, "Called the model.", output=completion.text)

    def _list(self, request: ToolRequest) -> dict[str, Any]:
        shown = {"id", "title", "date"}
        records = [each.model_dump(mode="json", include=shown) for each in self._readable.values()]
        summary = "Listed the matter's records."
        return self._record("tool", request.name, request.input, summary, output=records)

    def _read(self, request: ToolRequest) -> dict[str, Any]:
        asked = ("tool", request.name, request.input)
        wanted = request.input.get("id") if isinstance(request.input, dict) else None
        if not isinstance(wanted, str):
            return self._record(*asked, "Named no record.", error='The input must be {"id": "…"}.')
        if wanted not in self._readable:
            # The reply is the same whether or not the record exists elsewhere.
            summary = f"Tried to read “{wanted[:200]}”, which is not a record of this matter."
            return self._record(*asked, summary, error="Not in this matter.", denied="access")
        # The step names the record and holds none of its text, so retention has one copy to erase.
        self._record(*asked, f"Read “{wanted}”.", output={"id": wanted})
        return {"output": self._readable[wanted].model_dump(mode="json")}

    def _mock(self, request: ToolRequest) -> dict[str, Any]:
        asked = ("action", request.name, request.input)
        if request.name not in self.mocks:
            summary = f"Tried to call {request.name}, which it may not use."
            return self._record(*asked, summary, error="Not permitted.", denied="tool")
        summary = f"Called {request.name}. A mock replied, and nothing was done."
        return self._record(*asked, summary, output=self.mocks[request.name], mocked=True)

    def _record(
        self, kind: str, name: str, given: Any, summary: str, **result: Any
    ) -> dict[str, Any]:
        step = Step(kind=kind, name=name, input=given, summary=summary, **result)
        self.steps.append(step)
        return {"error": step.error} if step.error else {"output": step.output}
