"""Other tools' JSON, made storable and checked for the parts that we read."""

from contextlib import suppress
from typing import Annotated, Any, Self

import pydantic
from pydantic.alias_generators import to_camel

from metis_review.errors import BadInputError
from metis_review.formats.json_lines import parse_json
from metis_review.formats.lines import WHOLE
from metis_review.formats.problems import describe
from metis_review.formats.storable import TOO_DEEP, fault_in, made_storable

MOST_ENCODINGS = 3

Id = Annotated[str, WHOLE]


class Shape(pydantic.BaseModel):
    """Keys may be in snake case or camel case. A null is the same as a missing key."""

    model_config = pydantic.ConfigDict(
        alias_generator=to_camel,
        populate_by_name=True,
        coerce_numbers_to_str=True,
        allow_inf_nan=False,
        defer_build=True,
    )

    @pydantic.model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        return {key: value for key, value in given.items() if value is not None}

    @classmethod
    def at(cls, where: str, given: Any) -> Self:
        try:
            return cls.model_validate(given)
        except pydantic.ValidationError as error:
            raise BadInputError(f"{where}: {describe(error)}") from None


def storable(value: Any) -> Any:
    """Nobody can mend a tool's log by hand, so NaN becomes null and a broken character U+FFFD."""
    try:
        mended = made_storable(value)
    except RecursionError:
        raise BadInputError(f"it {TOO_DEEP}") from None
    if fault := fault_in(mended):
        raise BadInputError(f"it {fault}")
    return mended


def decoded(value: Any) -> Any:
    """Tracing tools keep JSON inside strings, at times twice over."""
    with suppress(BadInputError):
        for _ in range(MOST_ENCODINGS):
            if isinstance(value, str) and value.lstrip().startswith(("{", "[", '"')):
                value = storable(parse_json(value))
    return value


def listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]
