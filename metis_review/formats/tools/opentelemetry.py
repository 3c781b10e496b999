"""OpenTelemetry's GenAI spans in OTLP JSON, old and new conventions alike."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

import pydantic
from more_itertools import map_reduce

from metis_review.formats.tools.messages import Message, messages_in
from metis_review.formats.tools.results import Results, Score, as_text, verdict_of
from metis_review.formats.tools.shapes import Shape, decoded, listed
from metis_review.formats.tools.traces import ModelCall, ToolRun, Trace, add_trace

NAME = "OpenTelemetry"
WRAPPERS = ("trace", "resourceSpans", "batches", "scopeSpans", "instrumentationLibrarySpans")
# Any other operation that names a model is a call to it: a system may name its own.
NOT_GENERATING = ("embeddings", "retrieval", "execute_tool", "create_agent", "invoke_agent")
NUMBERED = re.compile(r"gen_ai\.(prompt|completion)\.(\d{1,6})\.(?:tool_calls\.(\d{1,6})\.)?(\w+)")
MESSAGE_EVENT = re.compile(r"gen_ai\.(system|user|assistant|tool)\.message")
TOKENS = ("input_tokens", "output_tokens"), ("prompt_tokens", "completion_tokens")


class Attribute(Shape):
    key: str
    value: Any = None


class Event(Shape):
    name: str = ""
    attributes: list[Attribute] = []

    @cached_property
    def values(self) -> dict[str, Any]:
        return {attribute.key: _plain(attribute.value) for attribute in self.attributes}


class Status(Shape):
    code: str = ""
    message: str = ""


class Span(Event):
    trace_id: str
    span_id: str
    parent_span_id: str = ""
    start_time_unix_nano: int = pydantic.Field(0, ge=0, lt=2**64)
    end_time_unix_nano: int = pydantic.Field(0, ge=0, lt=2**64)
    status: Status = pydantic.Field(default_factory=Status)
    events: list[Event] = []

    def text(self, name: str) -> str:
        return as_text(self.values.get(f"gen_ai.{name}"))

    @property
    def model(self) -> str:
        return self.text("request.model") or self.text("response.model")

    @property
    def operation(self) -> str:
        return self.text("operation.name").strip().lower()

    @property
    def calls_model(self) -> bool:
        return self.operation == "chat" or (
            bool(self.model) and self.operation not in NOT_GENERATING
        )

    @property
    def runs_tool(self) -> bool:
        return self.operation == "execute_tool"

    @property
    def error(self) -> str:
        failed = self.status.code in ("2", "STATUS_CODE_ERROR") or "error.type" in self.values
        return (self.status.message or "It errored.") if failed else ""


def recognises(document: dict[str, Any]) -> bool:
    return any("spanId" in span for span in _spans_in(document))


def read(documents: Iterable[dict[str, Any]]) -> Results:
    given = enumerate((span for document in documents for span in _spans_in(document)), 1)
    spans = (Span.at(f"span {number}", span) for number, span in given)
    results = Results(NAME)
    for trace_id, together in map_reduce(spans, lambda span: span.trace_id).items():
        if any(span.calls_model or span.operation for span in together):
            add_trace(_trace(trace_id, together), results)
        else:
            results.notes["Traces with no GenAI span, which are left out"] += 1
    return results


def _spans_in(value: Any) -> Iterator[dict[str, Any]]:
    for part in listed(value):
        if isinstance(part, dict):
            yield from (span for span in listed(part.get("spans")) if isinstance(span, dict))
            for wrapper in WRAPPERS:
                yield from _spans_in(part.get(wrapper))


def _plain(value: Any) -> Any:
    """OTLP wraps each value in an object that names its type."""
    match value:
        case {"arrayValue": {"values": list(items)}}:
            return [_plain(item) for item in items]
        case {"kvlistValue": {"values": list(pairs)}}:
            pairs = [pair for pair in pairs if isinstance(pair, dict)]
            return {as_text(pair.get("key")): _plain(pair.get("value")) for pair in pairs}
        case dict():
            return next(iter(value.values()), None)
    return value


def _trace(trace_id: str, given: list[Span]) -> Trace:
    by_id = {span.span_id: span for span in given}  # an exporter may send a span twice
    spans = sorted(by_id.values(), key=lambda span: span.start_time_unix_nano)
    in_tools, wrappers = _nesting(spans, by_id)
    events: list[ModelCall | ToolRun] = []
    for span in spans:
        if span.runs_tool:
            call = [span.values.get(f"gen_ai.tool.call.{key}") for key in ("arguments", "result")]
            name = span.text("tool.name") or span.name
            events.append(ToolRun(name, span.text("tool.call.id"), call[0], call[1], span.error))
        elif span.span_id in wrappers:
            events.append(_model_call(wrappers[span.span_id], span.span_id in in_tools))
    roots = [span for span in spans if span.parent_span_id not in by_id]
    agents = (span for span in spans if span.operation == "invoke_agent")
    asked, said = _conversation(agent) if (agent := next(agents, None)) else ([], [])
    nanoseconds = max(span.end_time_unix_nano for span in spans) - spans[0].start_time_unix_nano
    return Trace(
        trace_id,
        events,
        agent=next(filter(None, (span.text("agent.name") for span in spans)), ""),
        session=next(filter(None, (span.text("conversation.id") for span in spans)), ""),
        asked=asked,
        said=said,
        error=next(filter(None, (span.error for span in roots)), ""),
        seconds=max(nanoseconds, 0) / 1e9,
        scores=list(_scores(spans)),
    )


def _nesting(spans: list[Span], by_id: dict[str, Span]) -> tuple[set[str], dict[str, list[Span]]]:
    """The spans inside tools, and each real model call with the spans that describe it.

    A framework, its model wrapper and the SDK may each open a span for the same call. Only the
    innermost is the call.
    """
    children = map_reduce(spans, lambda span: span.parent_span_id)
    in_tools: set[str] = set()
    calls: dict[str, list[Span]] = {}
    roots = (span for span in spans if span.parent_span_id not in by_id)
    pending: list[tuple[Span, list[Span]]] = [(span, []) for span in roots]
    while pending:
        span, around = pending.pop()
        if span.runs_tool or span.parent_span_id in in_tools:
            in_tools.add(span.span_id)
        if span.runs_tool:
            around = []
        elif span.calls_model:
            if around:
                calls.pop(around[0].span_id, None)
            around = calls[span.span_id] = [span, *around[:3]]
        pending += [(child, around) for child in children.get(span.span_id, ())]
    return in_tools, calls


def _model_call(spans: Sequence[Span], inside_tool: bool) -> ModelCall:
    conversations = [_conversation(span) for span in spans]
    counts = ([s.text(f"usage.{name}") for name in names] for s in spans for names in TOKENS)
    return ModelCall(
        spans[0].model,
        next((asked for asked, _ in conversations if asked), []),
        next((said for _, said in conversations if said), []),
        tokens=sum(int(n) for n in next(filter(any, counts), ()) if n.isdecimal() and len(n) < 10),
        error=spans[0].error,
        inside_tool=inside_tool,
    )


def _conversation(span: Span) -> tuple[list[Message], list[Message]]:
    """What a span was asked and what it said, from wherever this convention keeps them."""
    values = {key: value for part in (*span.events, span) for key, value in part.values.items()}
    asked, said = _numbered(values, "prompt"), _numbered(values, "completion")
    for event in span.events:
        if event.name == "gen_ai.choice":
            said.append({"message": event.values} | event.values)
        elif role := MESSAGE_EVENT.fullmatch(event.name):
            message = {"role": role[1], "tool_call_id": event.values.get("id")} | event.values
            # A tool's message after the model's choice is a reply to it, and no input.
            (said if said else asked).append(
                message | {"tool_calls": decoded(message.get("tool_calls"))}
            )
    given = values.get("gen_ai.input.messages") or asked or values.get("gen_ai.prompt")
    answer = values.get("gen_ai.output.messages") or said or values.get("gen_ai.completion")
    return messages_in(given, "user"), messages_in(answer, "assistant")


def _numbered(values: dict[str, Any], side: str) -> list[dict[str, Any]]:
    """`gen_ai.prompt.0.content` and its like, as messages."""
    found: dict[int, dict[str, Any]] = {}
    calls: dict[int, dict[int, dict[str, Any]]] = {}
    for key, value in values.items():
        if (match := NUMBERED.fullmatch(key)) and match[1] == side:
            message = found.setdefault(number := int(match[2]), {"role": None})
            if match[3]:
                message = calls.setdefault(number, {}).setdefault(int(match[3]), {})
            message[match[4]] = value
    for number, made in calls.items():
        found[number]["tool_calls"] = [made[at] for at in sorted(made)]
    return [found[number] for number in sorted(found)]


def _scores(spans: Iterable[Span]) -> Iterator[Score]:
    for event in (event for span in spans for event in span.events):
        if event.name == "gen_ai.evaluation.result":
            name, label, value, why = (
                as_text(event.values.get(f"gen_ai.evaluation.{key}"))
                for key in ("name", "score.label", "score.value", "explanation")
            )
            yield Score(name, verdict_of(label), f"Scored {label or value}. {why}")
