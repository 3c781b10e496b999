"""Tells by its content which tool wrote a file, and reads it."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any, Protocol

from metis_review.errors import BadInputError
from metis_review.formats import limits
from metis_review.formats.json_lines import opening_of, read_json
from metis_review.formats.lines import Rejection
from metis_review.formats.problems import naming
from metis_review.formats.tools import (
    inspect_logs,
    label_studio,
    langfuse,
    opentelemetry,
    promptfoo,
)
from metis_review.formats.tools.results import Results
from metis_review.formats.tools.shapes import storable


class Tool(Protocol):
    NAME: str

    def recognises(self, document: dict[str, Any]) -> bool: ...
    def read(self, documents: Iterable[dict[str, Any]]) -> Results: ...


TOOLS: tuple[Tool, ...] = (label_studio, promptfoo, inspect_logs, opentelemetry, langfuse)
# Without one of these keys near its start, a file is not worth parsing twice.
TELLTALE = re.compile(
    r'"(annotations|predictions|data|evalId|results|gradingResult|testIdx|eval|trace|timestamp'
    r'|resource|resourceSpans|batches)"\s*:'
)
UNKNOWN = (
    "it is no Label Studio JSON export, promptfoo result, Inspect log, Langfuse trace or "
    "OpenTelemetry trace in OTLP JSON; import other files as records, outputs, ratings or labels"
)


def tool_of(path: Path) -> str | None:
    """The name of the tool that wrote this file, if it is one that we read."""
    try:
        if not path.is_file():
            return None
        if inspect_logs.is_archive(path):
            return inspect_logs.NAME
        if TELLTALE.search(opening_of(path)) and (tool := _tool(next(_documents(path), {}))):
            return tool.NAME
    except (BadInputError, OSError):
        pass  # whichever reader comes next will say what is wrong
    return None


def read_results(path: Path, name: str = "") -> Results:
    """`name` is the file's name as its user knows it."""
    with naming(name or path.name):
        limits.check_size(path.stat().st_size)
        if inspect_logs.is_archive(path):
            results = inspect_logs.read_archive(path)
        else:
            documents = _documents(path)
            if not (tool := _tool(first := next(documents, {}))):
                raise BadInputError(UNKNOWN)
            results = tool.read(chain([first], documents))
        if not results.tasks:
            raise BadInputError(f"it is from {results.tool}, but holds no task, sample or AI call")
    return results


def _tool(document: dict[str, Any]) -> Tool | None:
    is_our_line = "text" in document or {"record", "field"} <= document.keys()
    return None if is_our_line else next((one for one in TOOLS if one.recognises(document)), None)


def _documents(path: Path) -> Iterator[dict[str, Any]]:
    opening = opening_of(path)
    if not opening:
        raise BadInputError("it is empty; export it again")
    if opening.startswith("PK"):
        raise BadInputError(
            "it is a zip, but no whole Inspect log; download it again, or unpack it"
        )
    if not opening.startswith(("{", "[")):
        raise BadInputError(UNKNOWN)
    for entry in read_json(path, "JSON"):
        if isinstance(entry, Rejection):
            raise BadInputError(f"{entry.where}: {entry.reason}")
        where, document = entry
        if not isinstance(document, dict):
            raise BadInputError(f"{where}: {UNKNOWN}")
        yield storable(document)
