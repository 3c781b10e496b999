"""Chat messages, in the spellings of OpenAI, Anthropic, Inspect and OpenTelemetry."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from metis_review.formats.tools.results import as_text
from metis_review.formats.tools.shapes import decoded, listed
from pipeline.contracts import Outcome, Step

SUMMARY_CHARACTERS = 200
ENDINGS = {
    **dict.fromkeys(("length", "max_tokens", "model_length"), Outcome.TRUNCATED),
    **dict.fromkeys(("content_filter", "refusal"), Outcome.REFUSED),
    "error": Outcome.FAILED,
}
INSTRUCTING = ("system", "developer")


@dataclass(frozen=True)
class ToolCall:
    id: str
    name: str
    arguments: Any


@dataclass(frozen=True)
class Message:
    role: str
    text: str = ""
    calls: tuple[ToolCall, ...] = ()
    answers: str = ""  # the id of the tool call
    error: str = ""
    ending: str = ""


def messages_in(value: Any, role: str) -> list[Message]:
    """Whatever is no message is taken as one, from `role`."""
    parsed = decoded(value)
    if isinstance(parsed, dict):
        parsed = parsed.get("messages", parsed.get("choices", parsed))
    items = listed(parsed)
    if all(isinstance(item, dict) and item.keys() & {"role", "message"} for item in items):
        return [message for item in items for message in _messages(item, role)]
    return [Message(role, as_text(parsed))]


def question_in(messages: Sequence[Message]) -> str:
    """Instructions belong to the candidate, and so are no part of the record."""
    said = [each for each in messages if each.role not in INSTRUCTING and each.text.strip()]
    if len(said) == 1:
        return said[0].text
    return "\n\n".join(f"{each.role}: {each.text}" for each in said)


def answer_in(last: Message | None, error: str = "") -> dict[str, Any]:
    """A reply's text, or its outcome and the reason why it has none."""
    if error:
        return {"outcome": Outcome.FAILED, "why": error}
    if last and last.ending.lower() in ENDINGS:
        return {"outcome": ENDINGS[last.ending.lower()], "why": f"It ended with “{last.ending}”."}
    if last and last.calls:
        return {"outcome": Outcome.FAILED, "why": "It ends in a tool call, with no final answer."}
    if last is None:
        return {"outcome": Outcome.FAILED, "why": "The file does not record an answer."}
    return {"text": last.text}


def model_step(name: str, asked: Sequence[Message], said: Message | None, error: str = "") -> Step:
    """Only the newest input is kept: each call repeats the whole conversation."""
    text = said.text if said else ""
    tools = ", ".join(call.name for call in said.calls) if said else ""
    return Step(
        kind="model",
        name=name,
        summary=text[:SUMMARY_CHARACTERS] or (f"Asked for {tools}." if tools else ""),
        input=asked[-1].text if asked else None,
        output=text or None,
        error=error,
    )


def tool_step(name: str, arguments: Any, result: Any, error: str = "") -> Step:
    return Step(kind="tool", name=name, input=decoded(arguments), output=result, error=error)


def tool_steps(calls: Iterable[ToolCall], replies: dict[str, Message]) -> list[Step]:
    answered = ((call, replies.get(call.id, Message("tool"))) for call in calls)
    return [
        tool_step(c.name, c.arguments, reply.text or None, reply.error) for c, reply in answered
    ]


def tool_replies(messages: Iterable[Message]) -> dict[str, Message]:
    return {message.answers: message for message in messages if message.answers}


def _messages(item: dict[str, Any], role: str) -> list[Message]:
    ending = as_text(item.get("finish_reason") or item.get("stop_reason"))
    if "message" in item:
        inner = decoded(item["message"])
        item = inner if isinstance(inner, dict) else {"content": inner}
    texts, replies = [], []
    calls = [_call(call) for call in listed(item.get("tool_calls")) if isinstance(call, dict)]
    for part in listed(item.get("parts", item.get("content"))):
        kind = part.get("type") if isinstance(part, dict) else None
        if kind in ("tool_call", "tool_use"):
            calls.append(_call(part))
        elif kind in ("tool_call_response", "tool_result"):
            result = as_text(_first(part, "response", "result", "content"))
            replies.append(
                Message("tool", result, answers=as_text(_first(part, "id", "tool_use_id")))
            )
        elif kind in ("text", "input_text", "output_text"):
            texts.append(as_text(_first(part, "text", "content")))
        elif kind is None:
            texts.append(as_text(part))
    if replies and not texts and not calls:
        return replies
    error = item.get("error")
    message = Message(
        as_text(item.get("role")) or role,
        "\n".join(texts),
        tuple(calls),
        as_text(item.get("tool_call_id")),
        as_text(error.get("message") if isinstance(error, dict) else error),
        ending,
    )
    return [*replies, message]


def _call(call: dict[str, Any]) -> ToolCall:
    if isinstance(call.get("function"), dict):
        call = call | call["function"]
    name = as_text(_first(call, "name", "function"))
    return ToolCall(as_text(call.get("id")), name, _first(call, "arguments", "input", "args"))


def _first(values: dict[str, Any], *keys: str) -> Any:
    return next((values[key] for key in keys if values.get(key) is not None), None)
