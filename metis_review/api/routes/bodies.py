"""How JSON is read from a request and written to a reply."""

from typing import Any

import pydantic
import pydantic_core
from django.http import HttpRequest
from ninja import NinjaAPI
from ninja.errors import ValidationError, ValidationErrorContext
from ninja.parser import Parser
from ninja.renderers import JSONRenderer

from metis_review.errors import BadInputError
from metis_review.formats.json_lines import parse_json
from metis_review.formats.problems import quoted
from metis_review.formats.storable import fault_in


class Given(pydantic.BaseModel):
    """A request's body. A key that is misspelled must not pass for one that was left out."""

    model_config = pydantic.ConfigDict(extra="forbid", allow_inf_nan=False)

    @pydantic.model_validator(mode="before")
    @classmethod
    def _is_storable(cls, given: Any) -> Any:
        for key, value in given.items() if isinstance(given, dict) else ():
            # An import's items are checked one by one, so that it can say which is at fault.
            if fault := fault_in(key) or (key != "items" and fault_in(value)):
                raise ValueError(f"{quoted(key)} {fault}")
        return given


class StrictJson(Parser):
    def parse_body(self, request: HttpRequest) -> Any:
        try:
            return parse_json(request.body.decode("utf-8-sig"))
        except UnicodeDecodeError:
            raise BadInputError("it is not UTF-8; send it as that") from None


class AsExported(JSONRenderer):
    def render(self, request: HttpRequest, data: Any, *, response_status: int) -> bytes:
        return pydantic_core.to_json(data)


class Api(NinjaAPI):
    def validation_error_from_error_contexts(
        self, error_contexts: list[ValidationErrorContext[Any]]
    ) -> ValidationError:
        """Ninja would drop the values that were given, which our messages quote."""
        errors = (context.pydantic_validation_error for context in error_contexts)
        problems = (problem for error in errors for problem in error.errors(include_url=False))
        # The first part of a place is the view's own name for the body or the query.
        return ValidationError([{**p, "loc": p["loc"][1:] or p["loc"]} for p in problems])
