"""Which of a rubric's fields another tool's answers belong to."""

import json
import re
from collections.abc import Sequence
from typing import Any

from more_itertools import map_reduce

from metis_review.errors import BadInputError
from metis_review.formats.tables.headers import plain
from metis_review.formats.tools.results import Mark, Reply
from metis_review.formats.tools.shapes import decoded
from pipeline.rubric import Field, FieldType, Rubric

FENCE = re.compile(r"\A\s*```(?:json)?|```\s*\Z")
LISTED = 20
WHOLE_ANSWER = '{id: answer, question: "What is the right answer?", type: answer}'


def parts_of(reply: Reply, fields: Sequence[Field]) -> dict[str, Any]:
    """Of a reply that is a JSON object: its values, by field id where a key names a field."""
    given = decoded(FENCE.sub("", reply.text))
    if not isinstance(given, dict):
        return {}
    ids = {name: field.id for name, field in _by_name(fields).items()}
    return {ids.get(plain(key)) or key: value for key, value in given.items()}


def fields_for_replies(
    rubric: Rubric, replies: Sequence[Reply], chosen: Field | None
) -> list[Field]:
    if chosen:
        return [chosen]
    keys = {key for reply in replies for key in parts_of(reply, rubric.fields)}
    if named := [field for field in rubric.fields if field.id in keys]:
        return named
    whole = [field for field in rubric.fields if field.type == FieldType.ANSWER]
    if len(whole) == 1:
        return whole
    texts = [reply.text for reply in replies if reply.text.strip()]
    if len(rubric.fields) == 1 and (not texts or any(map(rubric.fields[0].is_valid, texts))):
        return list(rubric.fields)
    raise _no_field(rubric, "The file's answers", f"a whole-answer field: {WHOLE_ANSWER}")


def field_for_control(
    rubric: Rubric, marks: Sequence[Mark], chosen: Field | None
) -> dict[str, Field]:
    """By the name of each control that has a field."""
    by_control = map_reduce(marks, lambda mark: mark.control)
    values = {
        control: sorted({value for mark in given for value in mark.values})
        for control, given in by_control.items()
    }
    fields = _by_name([chosen] if chosen else rubric.fields)
    named = {control: fields[plain(control)] for control in values if plain(control) in fields}
    if named or not values:
        return named
    if only := chosen or (rubric.fields[0] if len(rubric.fields) == 1 else None):
        fitting = [control for control, given in values.items() if any(map(only.is_valid, given))]
        if len(fitting) == 1:
            return {fitting[0]: only}
    wanted = " or ".join(_suggestion(*pair) for pair in list(values.items())[:3])
    raise _no_field(rubric, f"The answers to “{'”, “'.join(list(values)[:LISTED])}”", wanted)


def _by_name(fields: Sequence[Field]) -> dict[str, Field]:
    return {plain(f.name): f for f in fields} | {plain(f.id): f for f in fields}


def _suggestion(control: str, values: list[str]) -> str:
    is_choice = 1 < len(values) <= LISTED
    kind = f"labels: {json.dumps(values, ensure_ascii=False)}" if is_choice else "type: answer"
    return f'this field: {{id: {control}, question: "…", {kind}}}'


def _no_field(rubric: Rubric, subject: str, to_add: str) -> BadInputError:
    known = ", ".join(field.id for field in rubric.fields[:LISTED])
    return BadInputError(
        f"{subject} fit no one field of the rubric. Choose the field that they answer "
        f"({known}), or add to the rubric {to_add}"
    )
