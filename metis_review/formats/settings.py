"""Reads rubrics and configs, written in YAML or JSON."""

import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import pydantic
import yaml

from metis_review.errors import BadInputError
from metis_review.formats import limits
from metis_review.formats.decoding import decode
from metis_review.formats.problems import MOST_PROBLEMS, causes, describe_one, naming, quoted
from metis_review.formats.storable import TOO_DEEP, fault_in

T = TypeVar("T")

MOST_VALUES = 200_000
LABEL_KEYS = ("labels", "label", "abstention")  # here even `true` and `1` are text
NULL, MERGE = "tag:yaml.org,2002:null", "tag:yaml.org,2002:merge"


def read_yaml(path: Path, parse: Callable[[Any], T], name: str = "") -> T:
    name = name or path.name
    with naming(name):
        limits.check_size(path.stat().st_size, limits.SETTINGS_BYTES, "shorten it")
        text = decode(path.read_bytes())
    try:
        root = _compose(text)
        return parse(_Values().of(root))
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        cause = ", ".join(filter(None, (error.context, error.problem)))
        if type(error) is not yaml.MarkedYAMLError:  # the parser's own, which gives no remedy
            cause = (
                f"it is not valid YAML ({cause}); indent with spaces, and quote text with : or #"
            )
        raise BadInputError(f"{name}, line {line}: {cause}") from None
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        raise BadInputError(f"{name}, line {line}: remove the control character") from None
    except pydantic.ValidationError as error:
        problems = (
            f"{name}, line {_line_of(root, problem['loc'])}: {describe_one(problem)}"
            for problem in causes(error)[:MOST_PROBLEMS]
        )
        raise BadInputError("\n".join(problems)) from None
    except ValueError as error:
        raise BadInputError(f"{name}: {error}") from None


def _compose(text: str) -> yaml.Node:
    with suppress(ValueError, RecursionError):
        json.loads(text)
        text = text.replace("\t", " ")  # JSON may be indented with tabs, and YAML may not
    depth = 0
    for event in yaml.parse(text, yaml.SafeLoader):
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if depth > limits.NESTING:
            raise _refusal(event, f"it {TOO_DEEP}")
    root: yaml.Node | None = yaml.compose(text, yaml.SafeLoader)
    if root is None:
        raise ValueError("it is empty; choose another file")
    return root


class _Values:
    """Builds plain values, counting them because aliases can multiply a small file."""

    def __init__(self) -> None:
        self.count = 0

    def of(self, node: yaml.Node, depth: int = 0, *, as_text: bool = False) -> Any:
        self.count += 1 + len(node.value) // 100
        if self.count > MOST_VALUES:
            raise _refusal(node, f"it expands to over {MOST_VALUES:,} values; use fewer aliases")
        if depth > limits.NESTING:
            raise _refusal(node, f"it {TOO_DEEP}")
        if isinstance(node, yaml.SequenceNode):
            return [self.of(item, depth + 1, as_text=as_text) for item in node.value]
        if isinstance(node, yaml.MappingNode):
            return self._mapping(node, depth + 1, as_text)
        return _text(node) if as_text else _scalar(node)

    def _mapping(self, node: yaml.MappingNode, depth: int, as_text: bool) -> dict[str, Any]:
        merged: dict[str, Any] = {}
        own: dict[str, Any] = {}
        for key, child in node.value:
            value = self.of(child, depth, as_text=as_text or key.value in LABEL_KEYS)
            if child.tag == NULL:
                value = "" if as_text else None
            if not isinstance(key, yaml.ScalarNode):
                raise _refusal(key, "a key must be plain text; put it in quotes")
            if key.tag == MERGE:
                for part in value if isinstance(value, list) else [value]:
                    if not isinstance(part, dict):
                        raise _refusal(key, "<< merges only keys and values")
                    merged = part | merged
            elif (name := _text(key)) in own:
                raise _refusal(key, f"the key {quoted(name)} is given twice; keep one")
            else:
                own[name] = value
        return {name: value for name, value in (merged | own).items() if value is not None}


def _scalar(node: yaml.Node) -> Any:
    """Only what JSON would spell the same way is not text: `no`, `off` and `1.10` stay text."""
    text = _text(node)
    if node.tag == NULL:
        return None
    if node.tag.endswith((":bool", ":int", ":float")):
        with suppress(ValueError):
            if json.dumps(value := json.loads(text)) == text:
                return value
    return text


def _text(node: yaml.Node) -> str:
    # JSON escapes an emoji as two halves, which PyYAML leaves apart.
    text: str = node.value.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")
    if fault := fault_in(text):
        raise _refusal(node, f"it {fault}")
    return text


def _refusal(place: yaml.Node | yaml.Event, reason: str) -> yaml.MarkedYAMLError:
    return yaml.MarkedYAMLError(problem=reason, problem_mark=cast(yaml.Mark, place.start_mark))


def _line_of(node: yaml.Node, path: Sequence[int | str]) -> int:
    line = node.start_mark.line
    for part in path:
        if isinstance(node, yaml.SequenceNode) and isinstance(part, int) and part < len(node.value):
            node = node.value[part]
            line = node.start_mark.line
        elif isinstance(node, yaml.MappingNode):
            for key, child in node.value:
                if key.value == part:
                    node, line = child, key.start_mark.line
    return int(line) + 1
