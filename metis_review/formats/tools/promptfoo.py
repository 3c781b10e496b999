"""promptfoo's results: a test is a record, and a prompt with a provider is a candidate."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

import pydantic

from metis_review.formats.tools.messages import (
    Message,
    answer_in,
    messages_in,
    model_step,
    tool_steps,
)
from metis_review.formats.tools.results import (
    Reply,
    Results,
    Score,
    Task,
    as_document,
    as_text,
    short_digest,
)
from metis_review.formats.tools.shapes import Shape, listed
from pipeline.contracts import Verdict

NAME = "promptfoo"
ERRORED = 2  # as a `failureReason`


class Assertion(Shape):
    type: str = "assertion"
    metric: str = ""


class Grading(Shape):
    passed: bool | None = pydantic.Field(None, alias="pass")
    reason: str = ""
    assertion: Assertion | None = None
    component_results: list["Grading"] = []
    metadata: dict[str, Any] = {}


class Usage(Shape):
    total: int = 0


class Response(Shape):
    output: Any = None
    error: Any = None
    finish_reason: str = ""
    token_usage: Usage = pydantic.Field(default_factory=Usage)


class Prompt(Shape):
    raw: str = ""  # filled in
    label: str = ""  # the template


class Provider(Shape):
    id: str = ""
    label: str = ""


class Row(Shape):
    prompt: Prompt
    provider: Provider = pydantic.Field(default_factory=Provider)
    prompt_id: str = ""
    vars: dict[str, Any] = {}
    test_idx: int = 0
    prompt_idx: int = 0
    response: Response = pydantic.Field(default_factory=Response)
    grading_result: Grading | None = None
    error: Any = None
    failure_reason: int = 0
    latency_ms: float = 0
    cost: float = 0


def recognises(document: dict[str, Any]) -> bool:
    return any(isinstance(row, dict) and "prompt" in row for row in _rows_in(document)[:1])


def read(documents: Iterable[dict[str, Any]]) -> Results:
    found = enumerate((row for document in documents for row in _rows_in(document)), 1)
    rows = [(f"row {number}", Row.at(f"row {number}", row)) for number, row in found]
    results, seen = Results(NAME), Counter[tuple[str, str]]()
    for where, row in sorted(rows, key=lambda pair: (pair[1].test_idx, pair[1].prompt_idx)):
        text = as_document(row.vars) or row.prompt.raw
        template = short_digest(row.prompt_id or row.prompt.label)[:6]
        candidate = f"{row.provider.label or row.provider.id}.{template}"
        seen[text, candidate] += 1
        reply = _reply(row, candidate, seen[text, candidate])
        results.tasks.append(Task(where, NAME, text, replies=(reply,)))
    return results


def _rows_in(document: dict[str, Any]) -> list[Any]:
    """With `--output results.jsonl`, each line is a row."""
    if "testIdx" in document:
        return [document]
    rows = document.get("results")
    return listed(rows.get("results") if isinstance(rows, dict) else rows)


def _reply(row: Row, candidate: str, repeat: int) -> Reply:
    # `error` also holds a failed assertion's reason, which is no failure to answer.
    failed = row.grading_result is not None and row.grading_result.passed is False
    errored = row.failure_reason == ERRORED or (row.error and not failed)
    error = as_text(row.response.error or (row.error or "It errored." if errored else ""))
    said = _said(row.response)
    step = model_step(row.provider.id, [Message("user", row.prompt.raw)], said, error)
    # promptfoo runs no tools, so a call is the answer that its assertions test.
    called = said and said.calls and Message("assistant", as_text(row.response.output))
    return Reply(
        candidate,
        **answer_in(called or said, error),
        steps=(step, *tool_steps(said.calls if said else (), {})),
        scores=tuple(_scores(row.grading_result)) if row.grading_result else (),
        repeat=repeat,
        tokens=row.response.token_usage.total,
        seconds=row.latency_ms / 1000,
        cost=row.cost,
        metadata={"prompt_template": row.prompt.label},
    )


def _said(response: Response) -> Message | None:
    output = response.output
    if output is None:
        return None
    if output and all(isinstance(part, dict) and "function" in part for part in listed(output)):
        return messages_in({"role": "assistant", "tool_calls": output}, "assistant")[0]
    return Message("assistant", as_text(output), ending=response.finish_reason)


def _scores(grading: Grading) -> Iterator[Score]:
    """A row with no assertion says `pass`, although nothing was checked."""
    for part in grading.component_results or [grading]:
        if part.assertion:
            graded = part.passed is not None and not part.metadata.get("graderError")
            verdict = Verdict.ACCEPT if part.passed else Verdict.REJECT
            criterion = part.assertion.metric or part.assertion.type
            yield Score(criterion, verdict if graded else Verdict.NONE, part.reason)
