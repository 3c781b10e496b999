"""A JSON object as a line. Its keys are held to the same rules as a table's headers."""

from functools import lru_cache
from typing import Any

from metis_review.formats.lines import L, Line, OutputLine, Rejection, validated
from metis_review.formats.problems import quoted
from metis_review.formats.tables.headers import plain


def from_object(where: str, given: Any, line_type: type[L]) -> tuple[str, L] | Rejection:
    if not isinstance(given, dict):
        return validated(where, given, line_type)
    if respelt := _respelt(tuple(given), line_type):
        given = {respelt.get(key, key): value for key, value in given.items()}
    # Under another key, every answer would be stored as a failure to answer, and for good.
    lacks_label = issubclass(line_type, OutputLine) and given.keys().isdisjoint(
        ("label", "outcome")
    )
    if lacks_label and (unknown := given.keys() - line_type.model_fields.keys()):
        return Rejection(
            where,
            f"it has {quoted(min(unknown))} but no “label”; give the answer as “label”, "
            "or null if there was none",
        )
    return validated(where, given, line_type)


@lru_cache(maxsize=64)
def _respelt(keys: tuple[str, ...], line_type: type[Line]) -> dict[str, str]:
    """Our name for each key that spells it otherwise. “Matter” must not pass for metadata."""
    given = {plain(key): key for key in keys}
    absent = (name for name in line_type.model_fields if name not in keys)
    return {given[plain(name)]: name for name in absent if plain(name) in given}
