"""Langfuse's traces, as its trace page downloads them and its API returns them."""

from collections.abc import Iterable, Iterator
from typing import Any

from metis_review.formats.tools.messages import messages_in
from metis_review.formats.tools.results import Results, Score, verdict_of
from metis_review.formats.tools.shapes import Shape, decoded, listed
from metis_review.formats.tools.traces import ModelCall, ToolRun, Trace, add_trace
from pipeline.contracts import Verdict

NAME = "Langfuse"


class Observation(Shape):
    id: str
    type: str = ""
    name: str = ""
    parent_observation_id: str = ""
    start_time: str = ""
    model: str = ""
    input: Any = None
    output: Any = None
    level: str = ""
    status_message: str = ""
    usage_details: dict[str, float] = {}
    cost_details: dict[str, float] = {}

    @property
    def error(self) -> str:
        return (self.status_message or "It errored.") if self.level == "ERROR" else ""


class GivenScore(Shape):
    name: str
    value: float | str | None = None
    string_value: str = ""
    data_type: str = ""
    source: str = ""
    comment: str = ""


class GivenTrace(Shape):
    id: str
    session_id: str = ""
    version: str = ""
    release: str = ""
    input: Any = None
    output: Any = None
    latency: float = 0
    # A list of traces gives only the ids of these.
    observations: list[Observation | str] = []
    scores: list[GivenScore | str] = []


def recognises(document: dict[str, Any]) -> bool:
    first = next(iter(_traces_in(document)), None)
    return (
        isinstance(first, dict)
        and {"id", "timestamp"} <= first.keys()
        and bool(first.keys() & {"observations", "projectId", "project_id", "htmlPath"})
    )


def read(documents: Iterable[dict[str, Any]]) -> Results:
    results = Results(NAME)
    given = (trace for document in documents for trace in _traces_in(document))
    for number, trace in enumerate(given, 1):
        add_trace(_trace(GivenTrace.at(f"trace {number}", trace), results), results)
    return results


def _traces_in(document: dict[str, Any]) -> list[Any]:
    if isinstance(trace := document.get("trace"), dict):
        # The copies inside the trace have no input or output.
        return [trace | {"observations": document.get("observations") or trace.get("observations")}]
    return listed(document.get("data", document))


def _trace(given: GivenTrace, results: Results) -> Trace:
    observations = [each for each in given.observations if isinstance(each, Observation)]
    observations.sort(key=lambda each: each.start_time)
    return Trace(
        given.id,
        list(_events(observations)),
        agent=given.version or given.release,
        session=given.session_id,
        asked=messages_in(given.input, "user"),
        said=messages_in(given.output, "assistant"),
        error=next((o.error for o in observations if o.error and not o.parent_observation_id), ""),
        seconds=given.latency,
        scores=list(_scores(given, results)),
    )


def _events(observations: list[Observation]) -> Iterator[ModelCall | ToolRun]:
    in_tools: set[str] = set()
    for each in observations:
        if each.type in ("TOOL", "RETRIEVER") or each.parent_observation_id in in_tools:
            in_tools.add(each.id)
        if each.type in ("TOOL", "RETRIEVER"):
            yield ToolRun(each.name, "", each.input, decoded(each.output), each.error)
        elif each.type == "GENERATION":
            yield ModelCall(
                each.model,
                messages_in(each.input, "user"),
                messages_in(each.output, "assistant"),
                tokens=int(each.usage_details.get("total", 0)),
                cost=each.cost_details.get("total", 0),
                error=each.error,
                inside_tool=each.id in in_tools,
            )


def _scores(trace: GivenTrace, results: Results) -> Iterator[Score]:
    for score in trace.scores:
        if isinstance(score, str):
            results.notes["Scores of which the file holds only the id"] += 1
        elif score.source == "ANNOTATION":
            results.notes["People's scores, which are no judge's ratings and are left out"] += 1
        else:
            value = score.string_value or score.value
            # Nothing says whether a high number is good, or what would pass.
            is_number = score.data_type != "BOOLEAN" and not isinstance(value, str)
            verdict = Verdict.NONE if is_number else verdict_of(value)
            yield Score(score.name, verdict, f"Scored {value}. {score.comment}")
