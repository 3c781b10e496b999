"""Says in plain words why something was refused."""

from collections.abc import Iterator
from contextlib import contextmanager

import pydantic
from pydantic_core import ErrorDetails

from metis_review.errors import BadInputError

MOST_PROBLEMS = 5
LONGEST_EXCERPT = 60
KINDS = {
    "string": "text",
    "int": "a whole number",
    "float": "a number",
    "bool": "true or false",
    "tuple": "a list",
    "list": "a list",
    "dict": "a set of keys and values",
    "model": "a set of keys and values",
}


def describe(error: pydantic.ValidationError) -> str:
    problems = [describe_one(problem) for problem in causes(error)]
    if len(problems) > MOST_PROBLEMS:
        problems[MOST_PROBLEMS:] = [f"And {len(problems) - MOST_PROBLEMS} more"]
    return ". ".join(problems)


def causes(error: pydantic.ValidationError) -> list[ErrorDetails]:
    """Pydantic also calls a list too short when its items are bad, which would mislead."""
    return [
        problem
        for problem in error.errors(include_url=False)
        if not (problem["type"] == "too_short" and problem["input"])
    ] or error.errors(include_url=False)


def describe_one(problem: ErrorDetails) -> str:
    path = (
        f"item {part + 1}" if isinstance(part, int) else quoted(part) for part in problem["loc"]
    )
    name = " › ".join(path)
    subject, given, context = name or "it", problem["input"], problem.get("ctx", {})
    kind, _, fault = problem["type"].partition("_")
    match problem["type"]:
        case "missing":
            return f"{subject} is missing; add it"
        case "extra_forbidden":
            return f"{subject} is not a known key; check its spelling, or remove it"
        case "string_too_short" | "too_short" if not str(given or "").strip():
            return f"{subject} is empty; fill it in"
        case "too_long":
            return f"{subject} has more than {context['max_length']:,} items; split it"
        case "string_too_long":
            return f"{subject} is longer than {context['max_length']:,} characters; shorten it"
        case "string_pattern_mismatch":
            return f"{subject} cannot be {quoted(given)}; use only letters, digits, _ . and -"
        case "enum" | "literal_error":
            return f"{subject} must be {context['expected']}, not {quoted(given)}"
        case "value_error":
            return f"{name}: {context['error']}" if name else str(context["error"])
        case _ if kind in KINDS and fault in ("type", "parsing", "from_float"):
            return f"{subject} must be {KINDS[kind]}, not {quoted(given)}"
    if problem["msg"].startswith("Input should"):
        return f"{subject} must{problem['msg'].removeprefix('Input should')}, not {quoted(given)}"
    return f"{subject}: {problem['msg']}"


def quoted(value: object) -> str:
    """A short excerpt that is safe to print and to store."""
    if value is None:
        return "empty"
    if isinstance(value, dict | list):
        return KINDS["dict" if isinstance(value, dict) else "list"]
    text = str(value)
    return f"“{printable(text[:LONGEST_EXCERPT])}{'…' if len(text) > LONGEST_EXCERPT else ''}”"


def printable(text: str) -> str:
    return "".join(c if c.isprintable() else " " if c.isspace() else "\ufffd" for c in text)


@contextmanager
def naming(file_name: str) -> Iterator[None]:
    """Puts the file's name before whatever stops it from being read."""
    try:
        yield
    except (BadInputError, OSError) as error:
        raise BadInputError(f"{printable(file_name)}: {cause_of(error)}") from None


def cause_of(error: BadInputError | OSError) -> str:
    if isinstance(error, FileNotFoundError):
        return "there is no such file; check the path"
    if isinstance(error, OSError):
        return f"it cannot be read ({(error.strerror or str(error)).lower()}); check the file"
    return str(error)
