"""A trace as one task: what the agent was asked, what it did, and its last word."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from metis_review.formats.tools import messages
from metis_review.formats.tools.messages import Message
from metis_review.formats.tools.results import Reply, Results, Score, Task
from pipeline.contracts import Step


@dataclass(frozen=True)
class ModelCall:
    model: str
    asked: Sequence[Message]
    said: Sequence[Message]
    tokens: int = 0
    cost: float = 0
    error: str = ""
    inside_tool: bool = False  # so what it said went to the tool, and is not the agent's answer


@dataclass(frozen=True)
class ToolRun:
    name: str
    call_id: str
    arguments: Any
    result: Any
    error: str = ""


@dataclass(frozen=True)
class Trace:
    id: str
    events: Sequence[ModelCall | ToolRun]  # in the order in which they started
    agent: str = ""
    session: str = ""
    # The whole trace's own input and output, where the tool records them.
    asked: Sequence[Message] = ()
    said: Sequence[Message] = ()
    error: str = ""
    seconds: float = 0
    scores: Sequence[Score] = ()


def add_trace(trace: Trace, results: Results) -> None:
    calls = [event for event in trace.events if isinstance(event, ModelCall)]
    own = [call for call in calls if not call.inside_tool] or [ModelCall("", (), ())]
    text = messages.question_in(trace.asked) or messages.question_in(own[0].asked)
    if not text:
        text = f"The trace {trace.id} does not record what the agent was asked."
        results.notes["Traces that do not record their input, whose records say so"] += 1
    last = next(iter(trace.said[-1:] or own[-1].said), None)
    reply = Reply(
        trace.agent or own[0].model or results.tool,
        **messages.answer_in(last, trace.error or own[-1].error),
        steps=tuple(_steps(trace.events, calls)),
        scores=tuple(trace.scores),
        tokens=sum(call.tokens for call in calls),
        cost=sum(call.cost for call in calls),
        seconds=trace.seconds,
    )
    matter = f"session-{trace.session[:200]}" if trace.session else ""
    results.tasks.append(Task(f"trace {trace.id}", f"trace-{trace.id}", text, matter, {}, (reply,)))


def _steps(events: Sequence[ModelCall | ToolRun], calls: Sequence[ModelCall]) -> Iterator[Step]:
    """A tool call is one step, whether the trace has its request, its execution or both."""
    replies = messages.tool_replies(each for call in calls for each in (*call.asked, *call.said))
    requests = {one.id: one for call in calls for said in call.said for one in said.calls if one.id}
    runs = [event for event in events if isinstance(event, ToolRun)]
    run_ids = {run.call_id for run in runs if run.call_id}
    run_names = {run.name for run in runs if not run.call_id}
    for event in events:
        if isinstance(event, ToolRun):
            request, reply = requests.get(event.call_id), replies.get(event.call_id)
            arguments = request.arguments if request and not event.arguments else event.arguments
            result = reply.text if reply and not event.result else event.result
            yield messages.tool_step(event.name, arguments, result, event.error)
            continue
        said = next(iter(event.said), None)
        yield messages.model_step(event.model, event.asked, said, event.error)
        asked_for = said.calls if said else ()
        unseen = (one for one in asked_for if one.id not in run_ids and one.name not in run_names)
        yield from messages.tool_steps(unseen, replies)
